"""Checks what a file declares: its components, settings, routines and displays."""
