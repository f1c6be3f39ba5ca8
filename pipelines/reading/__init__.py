"""The reading engine: anchors, entries, candidates, choose, accept."""
