"""A doctrine's code as a value, which any machine can play."""

from pathlib import Path

from attrs import frozen

from ftsim.engine.native.cache import digest_of
from ftsim.engine.native.meaning import meaning_of

SHIPPED_PACKAGE = "ftsim.ai"


@frozen
class Code:
    file: str
    """With forward slashes. A Path could not be unpickled on another kind of system."""
    text: str
    module: str = ""
    """The name to import it by, if it has one."""

    @property
    def path(self) -> Path:
        return Path(self.file)


@frozen
class Source(Code):
    """A doctrine's file as it was when a run began, so that every worker plays the same one."""

    is_built_in: bool = False
    """Whether it and all that it can import are as ftsim ships them."""
    companions: tuple[Code, ...] = ()
    """What it imports from beside it, from its plug-in's package and from ftsim.ai."""
    fingerprint: str = ""
    """Set, with the companions, when it is first loaded."""

    @property
    def digest(self) -> str:
        companions = [(code.module, meaning_of(code.text)) for code in self.companions]
        return digest_of(meaning_of(self.text), companions)
