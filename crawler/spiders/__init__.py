"""The two spiders: `focused` for live sites, `saved` for archives."""
