"""Folders of stored results."""
