"""Record identity: what is a copy, a change, an old entry."""

MIN_CONFIDENCE = 0.5  # the setting's default: a record under it is stored, but withheld
