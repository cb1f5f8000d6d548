"""The parts of the default method; docs/default-method.md states it in full."""
