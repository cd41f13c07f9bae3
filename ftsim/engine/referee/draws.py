"""Dice as a pure function of a key, so that no result depends on what was rolled before it."""

from enum import IntEnum

import numpy as np

from ftsim.engine.native.compiler import kernel

_BITS = 53
TICKETS = 1 << _BITS
# SplitMix64 (Steele, Lea and Flood, 2014).
_STRIDE = np.uint64(0x9E3779B97F4A7C15)
_FIRST = np.uint64(0xBF58476D1CE4E5B9)
_SECOND = np.uint64(0x94D049BB133111EB)


class For(IntEnum):
    """What a roll is for. The values leave room to add a count."""

    SHOT = 0
    INITIATIVE = 1 << 24
    CHECK = 2 << 24
    PARTY = 3 << 24
    REPAIR = 4 << 24
    SCATTER = 5 << 24
    DOCTRINE = 6 << 24
    MORALE = 7 << 24
    SALVO = 8 << 24
    CAUGHT = 9 << 24
    REARM = 10 << 24
    DEBRIS = 11 << 24
    PARTING_SHOT = 12 << 24
    WAY = 13 << 24
    ROUNDING = 14 << 24
    LAYOUT = 15 << 24
    ROCK = 16 << 24
    DUST = 17 << 24
    METEORS = 18 << 24
    LOCK_ON = 19 << 24
    MINE = 20 << 24
    SWEEP = 21 << 24
    CORE = 22 << 24
    COLOURS = 23 << 24
    FIRING_ORDER = 24 << 24
    ACE = 25 << 24
    JUMP = 26 << 24
    REACTION = 27 << 24
    STEP = 28 << 24
    REGROWTH = 29 << 24
    SYSTEM_HIT = 30 << 24
    VICTIM = 31 << 24


@kernel
def derive(key: int, number: int) -> int:
    """The `number`th key of the family that `key` starts."""
    bits = np.uint64(key) + np.uint64(number + 1) * _STRIDE
    bits = (bits ^ (bits >> np.uint64(30))) * _FIRST
    bits = (bits ^ (bits >> np.uint64(27))) * _SECOND
    return int(np.int64(bits ^ (bits >> np.uint64(31))))


@kernel
def ticket(key: int, number: int) -> int:
    """From 0 up to but not including TICKETS."""
    return derive(key, number) & (TICKETS - 1)


@kernel
def draw(key: int, number: int) -> float:
    """From 0 up to but not including 1."""
    return ticket(key, number) * (1 / TICKETS)


@kernel
def roll(key: int, number: int, sides: int) -> int:
    return 1 + (ticket(key, number) * sides >> _BITS)


@kernel
def roll_total(key: int, number: int, dice: int, sides: int) -> int:
    total, family = 0, derive(key, number)
    for die in range(dice):
        total += roll(family, die, sides)
    return total
