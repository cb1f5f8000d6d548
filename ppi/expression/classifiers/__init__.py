"""Rules that call a sample from its chosen genes."""
