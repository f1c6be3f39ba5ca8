"""The browsable report: a static site that works from disk, offline."""
