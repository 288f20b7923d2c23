"""Tree to typed model: names, types, purity, options and warnings."""
