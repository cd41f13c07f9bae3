"""Designs, where they are found, and what they come to under a rule set."""
