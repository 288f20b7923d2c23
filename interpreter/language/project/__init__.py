"""Finds, loads and tidies the files of a game."""
