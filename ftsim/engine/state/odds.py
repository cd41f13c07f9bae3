"""The exact outcomes of a shot, as the engine draws from them."""

from __future__ import annotations

from ftsim.engine.native.memory.layout import Region, Wide, struct

GUIDE = 64


@struct(Region.FIXED)
class Result:
    number: int
    up_to: Wide
    """The number of tickets that give this result or an earlier one."""
    armour: int
    hull: int
    knock_out: bool
    threshold_check: int
    burn_out: bool
    backfire: bool
    harms: bool
    has_effect: bool


@struct(Region.FIXED)
class Branch:
    up_to: float
    result: Result
    rest: int
    then: tuple[Step, ...]
    deeper: tuple[Step, ...]


@struct(Region.FIXED)
class Step:
    """One roll of a shot at armour in layers. dice/outcome.py describes it."""

    branches: tuple[Branch, ...]


@struct(Region.FIXED)
class Odds:
    """One mount against one target at one range."""

    hit: float
    mean: float
    worth: float
    """The mean, plus an allowance for needle and EMP effects."""
    guide: tuple[Result, ...]
    """For each of GUIDE equal slices of chance, the first result in it."""
    results: tuple[Result, ...]
    is_totalled: bool
    """Whether a rule reads the total of a volley."""
    is_simple: bool
    """Whether it is not, and no result does more than damage."""
    volley: tuple[int, ...]
    volley_armour: tuple[int, ...]
    route: int
    steps: tuple[Step, ...]
    """One, or none if `results` will do for layers too."""


OddsTable = tuple[tuple[Odds, ...], ...]
"""By a target's profile, then by range step. Each row ends with no shot."""
