"""From an anchor to the text around it: paths, and the site's cache of them, for every kind and language."""
