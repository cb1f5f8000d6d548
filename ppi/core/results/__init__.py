"""Each result's columns, declared once, and the short view of them that a person reads."""
