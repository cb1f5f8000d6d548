"""Readers of gene lists, gene sets, the Gene Ontology and its annotations."""
