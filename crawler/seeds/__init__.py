"""Reading the operator's lists: the sites to crawl, the known name/address pairs, and the examples."""
