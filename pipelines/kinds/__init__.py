"""The kinds of record, as data: a TOML file for each, and its fitted weights."""
