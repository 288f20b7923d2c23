"""Puts the log into words."""
