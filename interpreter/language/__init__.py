"""From the text of a game's files to its checked model."""
