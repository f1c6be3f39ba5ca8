"""Bytes to a page. A file of any format is written out as small plain HTML, which is read and stored like any page."""
