"""What a batch of battles adds up."""

from ftsim.engine.native.memory.layout import Region, Wide, struct


@struct(Region.BATCH)
class WeaponTally:
    number: int
    hits: Wide = 0
    damage: Wide = 0
    defence_shots: Wide = 0
    kills: Wide = 0
    ranges: list[int]
    """Shots at ships, by range rounded up."""


@struct(Region.BATCH)
class FlightTally:
    launched: Wide = 0
    struck: Wide = 0
    landed: Wide = 0
    expired: Wide = 0
    shot_down: list[int]
    """By WeaponTally.number."""


@struct(Region.BATCH)
class ShipTally:
    fates: list[int]
    destroyed_by: list[int]
    """By WeaponTally.number, and last by the scenario."""
    damage: Wide = 0
    repairs: Wide = 0
