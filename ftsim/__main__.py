"""`python -m ftsim`."""

from ftsim.cli import main

if __name__ == "__main__":
    main()
