"""Each study, with its answer and its verdict."""
