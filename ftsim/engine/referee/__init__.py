"""What every rule uses: measuring, odds, legal orders, dice, questions to doctrines and the log."""
