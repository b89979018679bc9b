"""Sound laws as tables, as a LaTeX document and as a page."""
