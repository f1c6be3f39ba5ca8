"""`scrapy explain`: one page read by the pipeline's own code, with every step shown and nothing stored."""
