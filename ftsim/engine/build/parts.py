"""One system of a design, and the key to its dice."""

import hashlib
from functools import lru_cache

from attrs import frozen

from ftsim.engine.state import Craft, Fit, OddsTable
from ftsim.engine.terms import UNLIMITED


@lru_cache(maxsize=4096)
def key_of(*names: object) -> int:
    """A key for the dice that depends only on who rolls, so that rule sets share their luck."""
    return int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:8], signed=True)


@frozen(eq=False)
class Part:
    """One system of a design, as every ship of the design starts with it."""

    name: str
    label: str
    fit: Fit
    odds: OddsTable = ()
    arcs: int = 0
    shots: int = UNLIMITED
    craft: Craft | None = None
    fires_at_ships: bool = False
    defends: bool = False
