"""The file formats. `scrapy export` and a crawl's feeds are written by the same exporters."""
