"""Searches settings, deals and choices for games that break the rules."""
