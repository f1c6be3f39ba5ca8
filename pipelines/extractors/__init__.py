"""One extractor for each kind of record."""
