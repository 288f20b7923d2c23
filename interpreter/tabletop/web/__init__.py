"""The table in the browser. The page itself is in page/."""
