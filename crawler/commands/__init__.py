"""One thin file per command. Scrapy imports them all at start-up, so each imports its work when it runs."""
