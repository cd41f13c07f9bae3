"""A Setup as the engine's structs, ready for its first turn."""
