"""Each option, declared once for the command line and for Python.

Every cldfbench call imports this package, so it must not import numpy, torch or lingpy.
"""
