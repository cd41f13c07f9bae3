"""Battle state, the SimPy clock and the compiled phases, one module to a rulebook topic."""
