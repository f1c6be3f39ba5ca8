"""Real parts for tests: loopback sites, a PostgreSQL server, the command line."""
