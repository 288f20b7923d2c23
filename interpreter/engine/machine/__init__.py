"""Runs a program on one flat integer array. Nothing here knows of text or files."""
