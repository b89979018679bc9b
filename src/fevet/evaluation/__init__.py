"""Metrics, splits, baselines, error analysis and the published benchmark."""
