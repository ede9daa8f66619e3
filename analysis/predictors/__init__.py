"""Machine prediction of a scenario's action, as it unfolds."""
