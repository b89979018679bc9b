"""Documents for print: one description of their content, set as LaTeX or as a page."""
