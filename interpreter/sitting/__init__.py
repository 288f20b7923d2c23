"""A game that people are playing, whether in the terminal or in the browser."""
