"""Records put into words and pictures."""
