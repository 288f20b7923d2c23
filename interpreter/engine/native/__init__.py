"""Translates the machine's Python to C, builds that into a library, and loads it."""
