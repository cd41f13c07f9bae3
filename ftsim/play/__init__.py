"""Battles in bulk, on threads, processes or a cluster, with no question in mind."""
