"""One thin file per command, whose docstring is its help. Scrapy imports them all, so each imports its work late."""
