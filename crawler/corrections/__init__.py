"""The operator's file of verdicts and edits, read back as a spreadsheet saved it."""
