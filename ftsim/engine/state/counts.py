"""What a batch of battles adds up."""

from ftsim.engine.native.memory.layout import Region, Wide, struct


@struct(Region.BATCH)
class WeaponTally:
    number: int
    type: int = 0
    hits: Wide = 0
    damage: Wide = 0
    defence_shots: Wide = 0
    kills: Wide = 0
    ranges: list[int]
    """Shots at ships, by range rounded up."""
    overkill: Wide = 0
    """This and the rest are kept only by a survey."""
    stopped: float = 0
    """The damage expected of the fighters and missiles that it shot down as they attacked."""
    turns: Wide = 0
    in_range: Wide = 0
    in_arc: Wide = 0
    """Fire phases of a working mount: all, with an enemy in range, and with one in arc as well."""


@struct(Region.BATCH)
class FlightTally:
    launched: Wide = 0
    struck: Wide = 0
    landed: Wide = 0
    expired: Wide = 0
    missed: Wide = 0
    too_late: Wide = 0
    """Of those that expired: a salvo's that did not lock on, and any whose target went first."""
    shot_down: list[int]
    """By WeaponTally.number."""


@struct(Region.BATCH)
class ShipTally:
    fates: list[int]
    destroyed_by: list[int]
    """By WeaponTally.number, and then by Cause."""
    damage: Wide = 0
    repairs: Wide = 0
    lost_unfired: Wide = 0
    """This and the rest are kept only by a survey."""
    shots_lost: Wide = 0
    """That it had in arc when it was lost, before its go."""
    disarmed: Wide = 0
    """Battles that it ended in play with nothing to fight with."""
    turns: Wide = 0
    silent_turns: Wide = 0
    """Fire phases in play: all, and those in which none of its guns could be used."""


@struct(Region.BATCH)
class SideSurvey:
    firepower: list[float]
    """What it starts with, and then the change in each turn."""
    screens: float = 0
    armour: float = 0
    """The damage that these stopped."""
    score: float = 0
    """Kept in every battle that is scored."""
