"""All that knows Numba's insides: compiling, the cache, and structs in memory."""
