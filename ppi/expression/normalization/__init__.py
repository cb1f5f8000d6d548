"""Making arrays comparable with one another."""
