"""Compiles the machine's Python to machine code, and keeps the result."""
