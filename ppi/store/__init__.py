"""Saved models, data sets and job records."""
