"""Finding cognates by a family's own sound correspondences.

`sets.cognate_sets` puts words into sets, and `suggestions.suggest` says where a corpus's sets may
be incomplete.
"""
