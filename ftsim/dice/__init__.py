"""A weapon's dice as exact outcome tables, which the engine, doctrines and `odds` all read."""
