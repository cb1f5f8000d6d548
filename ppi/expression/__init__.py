"""Normalisation, gene selection, classification and clustering."""
