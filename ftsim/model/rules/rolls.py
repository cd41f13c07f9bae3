"""The keys of a roll of the dice."""

import math
import re
from typing import Annotated, Any

from attrs import frozen

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Count, Reads
from ftsim.model.rules.facts import ONE, SHOT_FACTS, ZERO, ByDie, ByHit, ByRoll, ByShot, ByThrow

_PLAIN_DICE = re.compile(r"([0-9]{0,4})d([0-9]{1,4})")
_DICE_AND_MORE = re.compile(rf"(?P<dice>{_PLAIN_DICE.pattern})\s*(?P<more>[-+].+)?")
MOST_SIDES = 100
Sides = Annotated[int, Between(1, MOST_SIDES)]
Faces = tuple[tuple[Count, ...] | Count, ...]


def rows_of(faces: Faces) -> tuple[tuple[int, ...], ...]:
    flat = tuple(face for face in faces if isinstance(face, int))
    return (flat,) * bool(flat) + tuple(row for row in faces if isinstance(row, tuple))


@frozen(kw_only=True)
class Dice:
    sides: ByShot = Formula.of(6)
    best: ByShot | None = None
    """Keep only this many of the dice, the highest."""
    worst: ByShot | None = None
    retry_on: tuple[Sides, ...] = ()
    """Natural faces that do not count: the die is thrown once more, and that stands."""
    reroll_on: tuple[Sides, ...] = ()
    """Natural faces that count and earn another die."""
    reroll_when: Annotated[Formula, Reads((*SHOT_FACTS, "natural", "sides"), "band")] | None = None
    """A test for further such faces."""
    rerolls: ByShot | None = None
    """The most re-rolls that one die can earn. There is no limit if this is not given."""
    place: Place = place_field()


@frozen(kw_only=True)
class HitRoll(Dice):
    """The dice's total against `need` or `when`, each die by its `hits`, or a plain `percent`."""

    dice: ByShot = ONE
    modifier: ByShot = ZERO
    need: ByShot | None = None
    when: ByThrow | None = None
    percent: (
        Annotated[Formula, Reads(SHOT_FACTS, "band", limits=Between(-math.inf, 100))] | None
    ) = None
    hits: Faces = ()
    """How many hits each face scores, or several such rows."""
    row: Annotated[Formula, Reads((*SHOT_FACTS, "first"), "band")] = ZERO
    rerolls_pierce: bool = False
    tries: ByShot = ONE
    burn_out: ByThrow | None = None


@frozen(kw_only=True)
class DamageRoll(Dice):
    """Each die is scored by itself, unless they `add_up` to one roll."""

    dice: ByHit = ONE
    add_up: bool = False
    modifier: ByDie = ZERO
    faces: Faces = ()
    """The score for each modified roll, or several such rows."""
    row: ByDie = ZERO
    lowest: Annotated[int, Between(-100, 100)] = 1
    highest: Annotated[int, Between(-100, 200)] | None = None
    score: ByRoll = Formula.of("face")
    pierce: ByRoll | None = None
    rerolls_pierce: bool = False
    knock_out: ByRoll = ZERO
    threshold_check: ByRoll | None = None
    backfire: ByRoll | None = None
    burn_out: ByRoll | None = None
    burn_out_dice: Annotated[int, Between(1, 100)] = 1

    @staticmethod
    def from_word(word: str, place: Place) -> dict[str, Any]:
        if not (dice := _PLAIN_DICE.fullmatch(word.strip().lower())):
            raise place.error(
                'must be plain dice, as "2d6", or a table, as '
                '{ dice = 2, sides = 6, modifier = 1 } or { score = "2 * class" }.'
            )
        return {"dice": int(dice[1] or 1), "sides": int(dice[2])}


@frozen(kw_only=True)
class SecondRoll(DamageRoll):
    """Its formulas read the first roll's total as `damage`."""

    after: ByRoll | None = None
    """It is made once for each die of the first roll that passes this test, or else once."""
    instead: bool = False
    """Its score replaces the first roll's."""


@frozen(kw_only=True)
class Amount(DamageRoll):
    """Dice, or else a plain number or formula."""

    @staticmethod
    def from_word(word: str, place: Place) -> dict[str, Any]:
        if found := _DICE_AND_MORE.fullmatch(word.strip().lower()):
            dice = DamageRoll.from_word(found["dice"], place)
            return dice | (
                {"add_up": True, "modifier": f"0{found['more']}"} if found["more"] else {}
            )
        return {"sides": 1, "score": word}

    @staticmethod
    def from_number(number: float) -> dict[str, Any]:
        return {"sides": 1, "score": number}
