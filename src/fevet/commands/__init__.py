"""The subcommands of cldfbench. Every module here must be a command."""
