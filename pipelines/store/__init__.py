"""The store: the only state that outlives a process. One set of queries serves SQLite and PostgreSQL."""
