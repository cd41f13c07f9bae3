"""The errors that ftsim reports to a player, without a traceback."""


class FtsimError(Exception):
    """Something the user can put right. The message says how."""


class InputError(FtsimError):
    """A file, a setting or an argument is wrong."""


class DoctrineError(FtsimError):
    """A doctrine would not compile, raised, hung or gave an illegal order."""
