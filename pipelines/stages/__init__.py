"""The item pipelines, in the order that `crawler.settings` gives them."""
