"""Judging methods on what they did not see; docs/evaluation.md is the guide."""
