"""The subcommands of cldfbench. Every module here must be a command."""

import io
import sys

# The commands' help has IPA, which a Windows console's code page lacks.
if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.errors == "strict":
    sys.stdout.reconfigure(errors="backslashreplace")
