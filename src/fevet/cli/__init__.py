"""What the commands share. Every cldfbench call imports it, so it imports nothing heavy."""
