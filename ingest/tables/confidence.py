"""How far a fact from a table can be relied on."""

TIED = 1.0
"""Tagged by the filer, or part of a sum that foots."""
CLEAN = 0.9
ASSUMED = 0.75
"""Its period or scale is the document's own, as the table gives none."""
DOUBTFUL = 0.6
"""A check failed, or its scale is a guess."""
