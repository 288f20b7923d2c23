"""Trains the learned bot's network on samples."""
