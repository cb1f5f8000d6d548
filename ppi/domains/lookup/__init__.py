"""Questions to a fitted model about one protein, one pair or one domain."""
