"""Downloads from public databases."""
