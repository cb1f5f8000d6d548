"""Solved and predicted structures: PDB and mmCIF files, and what predictors write."""
