"""Reading the operator's two lists: the sites to crawl, and the known name/address pairs."""

from crawler.seeds.pairs import read_pairs, starter_pairs
from crawler.seeds.sites import DEFAULT_SITES, parse_keep, read_sites
from crawler.seeds.table import Problem
from crawler.seeds.urls import hide_passwords, parse_url

__all__ = [
    "DEFAULT_SITES",
    "Problem",
    "hide_passwords",
    "parse_keep",
    "parse_url",
    "read_pairs",
    "read_sites",
    "starter_pairs",
]
