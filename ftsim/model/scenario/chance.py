"""A number that a scenario leaves to chance: a range such as "4 to 12", or dice such as "2d6"."""

import re

from attrs import frozen

from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import Between, checked_number

type Written = float | str | tuple[float, float]

_NUMBER = r"-?[0-9]{1,7}(?:\.[0-9]{1,9})?"
_RANGE = re.compile(rf"({_NUMBER})(?:to|\.\.|-|\N{{EN DASH}})({_NUMBER})")
_DICE = re.compile(
    rf"(?:(?P<before>{_NUMBER})\+)?(?P<dice>[1-9][0-9]?)?d(?P<sides>[1-9][0-9]{{0,3}})"
    r"(?:[x*\N{MULTIPLICATION SIGN}](?P<times>[1-9][0-9]{0,3}))?"
    rf"(?:(?:\+|(?=-))(?P<after>{_NUMBER}))?"
)
_SPACE = re.compile(r"(?<![0-9]) | (?![0-9])")
"""But not between digits, or "2d6 1" would be a die of 61 sides."""
CLOCK = Between(0, 12)


@frozen
class Chance:
    """`base`, plus `times` the total of the dice, plus anything from 0 to `span`."""

    base: float
    dice: int = 0
    sides: int = 1
    times: int = 1
    span: float = 0

    @property
    def least(self) -> float:
        return self.base + self.dice * self.times

    @property
    def most(self) -> float:
        return self.base + self.dice * self.sides * self.times + self.span

    @property
    def middle(self) -> float:
        return (self.least + self.most) / 2

    @property
    def is_fixed(self) -> bool:
        return self.least == self.most


def between(least: float, most: float) -> Chance:
    return Chance(least, span=most - least)


def chance_of(written: Written, limits: Between, place: Place, kind: type = float) -> Chance:
    """With `kind` int, a range gives whole numbers. A range on the CLOCK may run past 12."""
    if isinstance(written, int | float):
        return Chance(checked_number(written, kind, limits, place))
    text = _SPACE.sub("", " ".join(written.lower().split())) if isinstance(written, str) else ""
    if dice := _DICE.fullmatch(text):
        base = float(dice["before"] or 0) + float(dice["after"] or 0)
        rolled = Chance(base, int(dice["dice"] or 1), int(dice["sides"]), int(dice["times"] or 1))
        _check_ends(rolled.least, rolled.most, kind, limits, place)
        return rolled
    if isinstance(written, tuple):
        least, most = written
    elif ends := _RANGE.fullmatch(text):
        least, most = float(ends[1]), float(ends[2])
    else:
        raise place.error(
            'must be a number without quotes, a range such as "4 to 12", or dice such as '
            f'"2d6 + 1", not the text "{written[:60]}".'
        )
    _check_ends(least, most, kind, limits, place)
    if least > most:
        if limits is not CLOCK:
            raise place.error(f'must have the least first, as in "{most:g} to {least:g}".')
        most += 12
    return Chance(least - 1, 1, int(most - least) + 1) if kind is int else between(least, most)


def _check_ends(least: float, most: float, kind: type, limits: Between, place: Place) -> None:
    for end in (least, most):
        if not limits.low <= end <= limits.high or kind(end) != end:
            raise place.error(
                f"can come to {end:g}, but must be a {'whole ' * (kind is int)}number from "
                f"{limits.low:,g} to {limits.high:,g}. Change the range or the dice."
            )
