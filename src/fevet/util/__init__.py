"""What knows no linguistics: safe writing, progress bars and the quiet import of LingPy."""
