"""`best`: finding how to fly each side of a match, and how much the flying matters."""
