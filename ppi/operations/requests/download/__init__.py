"""Fetching public data."""
