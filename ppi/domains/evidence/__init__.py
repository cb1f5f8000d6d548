"""The parts of the methods evidence and blend; docs/default-method.md states both in full."""
