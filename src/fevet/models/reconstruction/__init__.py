"""Reconstruction by the comparative method: a proto-sound for each correspondence pattern."""
