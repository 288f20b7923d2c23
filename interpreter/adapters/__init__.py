"""Any ruleset in the libraries that researchers use. docs/research.md describes them."""
