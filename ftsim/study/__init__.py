"""Playing battles in bulk, and turning their rows into answers."""
