"""The version of ftsim, which stored results record."""

__version__ = "0.1.0"
