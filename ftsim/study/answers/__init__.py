"""What the answers of all studies are made of."""
