"""A distance takes two blocks of rows and gives each pair a number, or NaN if it has none."""
