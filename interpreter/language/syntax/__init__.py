"""Text to tokens, to lines, to a tree."""
