"""Hands a bot's thinking to the machine."""
