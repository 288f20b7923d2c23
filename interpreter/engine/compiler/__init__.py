"""Model to program: bytecode, tables and a source map."""
