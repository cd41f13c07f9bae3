"""Files, keys, names and formulas: turning what a user wrote into checked values."""
