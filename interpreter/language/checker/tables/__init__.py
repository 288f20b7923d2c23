"""Turns tables, sheets and lists into pieces and decks."""
