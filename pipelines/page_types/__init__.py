"""The page-type scorer, and one TOML file for each type."""
