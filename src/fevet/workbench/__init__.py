"""The workbench: a local server that owns one project, and the page that draws it."""
