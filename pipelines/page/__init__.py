"""A parsed page: lines, table grids, labelled values, schema.org."""
