"""The rulebook as compiled code, one file to a topic."""
