"""Finds what can be rewritten, worked out beforehand, or skipped."""
