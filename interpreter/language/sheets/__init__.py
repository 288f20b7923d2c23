"""Tables from CSV, XLSX and deck lists. Nothing here knows the parser."""
