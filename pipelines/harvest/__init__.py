"""One process's share of a run: the sites that it has open, from their first page to their merged records."""
