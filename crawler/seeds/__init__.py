"""Reading the operator's two lists: the sites to crawl, and the known name/address pairs."""

from crawler.seeds.pairs import read_pairs, starter_pairs
from crawler.seeds.sites import DEFAULT_SITES, parse_keep, read_sites
from crawler.seeds.table import Problem
from crawler.seeds.urls import parse_url, without_logins

__all__ = [
    "DEFAULT_SITES",
    "Problem",
    "parse_keep",
    "parse_url",
    "read_pairs",
    "read_sites",
    "starter_pairs",
    "without_logins",
]
