"""Writes the instructions for each kind of node."""
