"""Many games at once: numbers in records, and no printing."""
