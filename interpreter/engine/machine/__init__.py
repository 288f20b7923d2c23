"""Runs a program on one flat integer array. Nothing here but `engine` and `native` knows of text, files or Numba."""
