"""Showing answers: terminal tables, charts, the HTML report and the replay viewer."""
