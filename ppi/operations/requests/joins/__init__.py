"""Requests that cross from expression or interactions to enrichment, and between the two."""
