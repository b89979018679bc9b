"""What knows no linguistics: workers, progress bars, logs and the quiet import of LingPy."""
