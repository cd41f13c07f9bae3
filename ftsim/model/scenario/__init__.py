"""Scenarios, the changes made to them, and the Setup that results."""
