"""Record identity: what is a copy, a change, an old entry."""
