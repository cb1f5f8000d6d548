"""Who touches whom among proteins that were purified together."""
