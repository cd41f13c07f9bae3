"""The commands that ask no question of battles: check, list, new and odds."""
