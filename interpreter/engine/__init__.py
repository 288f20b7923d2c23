"""Plays a checked model: the compiler makes bytecode of it, and the machine runs that."""
