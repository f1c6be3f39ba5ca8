"""From an anchor to the text around it: paths, candidates and their scorer, for every kind and language."""
