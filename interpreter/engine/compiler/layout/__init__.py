"""Decides where everything lives, in the program and in the state."""
