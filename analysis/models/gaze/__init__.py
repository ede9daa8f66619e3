"""Action perception as hypothesis testing: where an observer looks while a hand reaches."""
