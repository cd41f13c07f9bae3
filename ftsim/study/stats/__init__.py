"""Statistics: totals, intervals, standings and searches."""
