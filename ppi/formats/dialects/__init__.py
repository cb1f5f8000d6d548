"""The formats that interactions and domains come in."""
