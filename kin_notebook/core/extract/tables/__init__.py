"""Tables from HTML, delimited text, spreadsheets and JSON."""
