"""Results as text, JSON, CSV and web pages."""
