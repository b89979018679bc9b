"""What goes into a project and out of it: editions of its sources, and wordlists for EDICTOR."""
