"""Where requests are run and their products kept."""
