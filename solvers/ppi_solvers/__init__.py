"""A sparse LP in, a checked solution out."""
