"""What battles leave behind: a row for each, and tallies over them all."""
