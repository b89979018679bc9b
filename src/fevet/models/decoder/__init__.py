"""The count decoder: one small network, the same for every family, writes words from counts."""
