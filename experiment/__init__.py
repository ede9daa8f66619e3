"""A study: its folder, its settings, the trials of a session and their record."""
