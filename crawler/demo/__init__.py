"""Invented sites to try the crawler on. Each folder in `sites/` is one."""
