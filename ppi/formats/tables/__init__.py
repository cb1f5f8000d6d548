"""The one table reader that lies under every format. Start at `opening.open_table`."""
