"""The decisions that are made for a doctrine that does not make them."""
