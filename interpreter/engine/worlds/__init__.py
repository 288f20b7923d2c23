"""Imagines what a seat cannot see, and plays on from there."""
