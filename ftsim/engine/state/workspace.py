"""The working space that the battles of a batch share."""

from ftsim.engine.native.memory.layout import Region, Wide, struct
from ftsim.engine.state.counts import WeaponTally
from ftsim.engine.state.odds import Odds, OddsTable


@struct(Region.BATCH)
class Shot:
    """Fire that has been declared and checked, but not yet rolled."""

    odds: Odds
    tally: WeaponTally
    key: Wide = 0
    control: Wide = 0
    distance: float = 0
    firer: int = 0
    system: int = 0
    volley: int = 0
    """The type of weapon, if its shots are totalled for a rule. Otherwise 0."""
    count: int = 0
    target: int = 0
    named: int = 0
    had_effect: bool = False
    table: OddsTable = ()
    """In an intricate battle, the one that its odds are from."""


@struct(Region.BATCH)
class Entry:
    happening: int = 0
    actor: int = 0
    target: int = 0
    detail: Wide = 0
    amount: Wide = 0
    count: int = 0
    distance: float = 0


@struct(Region.BATCH)
class Wake:
    """A ship as it was before it moved."""

    x: float = 0
    y: float = 0
    speed: int = 0
    jumps: bool = False
    is_crowded: bool = False
    """Whether it jumps, in or out, too near a ship or a rock."""


@struct(Region.BATCH)
class Workspace:
    """Every phase finishes with one battle before the next, so they can share this."""

    shots: list[Shot]
    declared: int = 0
    is_simple: bool = False
    """In the fire phase: whether they are one ship's at one target, simple, and not watched."""
    failed: list[int]
    """The systems that a threshold check takes."""
    wakes: list[Wake]
    """By ship, in a battle whose movement is eventful."""
    line_up: list[int]
    """Ships' ids, for firing in random order."""
    log: list[Entry]
    logged: int = 0
    scrap: Entry
    """To write on when there is no log."""
