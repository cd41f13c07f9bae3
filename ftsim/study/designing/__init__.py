"""Searching a rule set's legal designs for those that do best for their points."""
