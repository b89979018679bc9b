"""A project as JSON, with one module for each view of the workbench. Nothing here changes it."""
