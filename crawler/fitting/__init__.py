"""Fits the weights on labelled pages, and measures them on folds."""
