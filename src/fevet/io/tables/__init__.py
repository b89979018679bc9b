"""Any table with a header, from a text file or a workbook, and back."""
