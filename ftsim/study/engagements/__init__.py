"""Trying ships out in the standard engagements, for `league`, `price` and `design`."""
