"""Checks expressions, statements and hooks."""
