"""ftsim's speed. Run `python -m tests.benchmark [SECTION...]` on a quiet machine."""
