"""A question as it was asked, and the matches that it calls for."""
