"""Requests about what is saved or on offer."""
