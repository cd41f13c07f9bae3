"""Finding a doctrine's file, reading it, running it and compiling it."""
