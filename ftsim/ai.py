"""In a checkout, makes the top-level ai/ folder the package ftsim.ai. A wheel ships it in place."""

from pathlib import Path

__path__ = [str(Path(__file__).resolve().parent.parent / "ai")]
