"""Trains the learned bot, and keeps it."""
