"""A doctrine's tunable numbers, and its own luck."""

import zlib
from typing import NamedTuple

from attrs import frozen

from ftsim.engine.native.compiler import entry
from ftsim.engine.referee.draws import derive, draw
from ftsim.engine.state import View
from ftsim.engine.terms import NOBODY
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place


class Parameter(NamedTuple):
    """What compiled code holds. The value is looked up as a battle runs, so nothing recompiles."""

    key: int
    default: float


@frozen
class Declared:
    name: str
    default: float
    low: float
    high: float
    about: str

    @property
    def kind(self) -> type:
        """bool, int or float, as the default was written."""
        return type(self.default)

    @property
    def key(self) -> int:
        return zlib.crc32(self.name.encode())

    def check(self, given: float, place: Place) -> float:
        if self.kind is bool and given not in (0, 1):
            raise place.error(f"must be true or false, not {given:g}.")
        if not self.low <= given <= self.high or self.kind(given) != given:
            what = "a whole number" if self.kind is int else "a number"
            raise place.error(f"must be {what} from {self.low:g} to {self.high:g}, not {given:g}.")
        checked: float = self.kind(given)
        return checked


DECLARED: dict[int, tuple[Parameter, Declared]] = {}
"""By the id of the Parameter, which is kept here so that no other object takes the id."""


def declare(
    name: str, default: float, low: float = 0, high: float = 1, about: str = ""
) -> Declared:
    if not low <= default <= high:
        raise ValueError(f"{name}: the default, {default}, must lie from low={low} to high={high}")
    return Declared(plain(name), default, low, high, about)


def parameter(
    name: str, default: float, low: float = 0, high: float = 1, about: str = ""
) -> Parameter:
    """Declare a number that scenarios, --set and `ftsim tune` can change."""
    declared = declare(name, default, low, high, about)
    made = Parameter(declared.key, float(default))
    DECLARED[id(made)] = made, declared
    return made


@entry
def value(view: View, wanted: Parameter) -> float:
    """A parameter's value in this battle."""
    doctrine = view.doctrine
    last = len(doctrine.keys) - 1
    at = wanted.key & last
    while doctrine.keys[at] != wanted.key:
        if doctrine.keys[at] == NOBODY:
            return wanted.default
        at = (at + 1) & last
    return doctrine.values[at]


@entry
def chance(view: View) -> float:
    """A random number from 0 up to 1, repeatable by seed and unrelated to the dice."""
    view.sheet.luck = derive(view.sheet.luck, 0)
    return draw(view.sheet.luck, 1)
