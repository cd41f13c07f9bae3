"""What a rule file can say, and how several are stacked into one rule set."""
