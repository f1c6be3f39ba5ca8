"""Turns pages into stored records."""
