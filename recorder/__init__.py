"""Building scenes, recording takes and reviewing them."""
