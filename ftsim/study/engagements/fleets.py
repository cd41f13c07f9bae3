"""What is tried: a design or a whole fleet, as many times over as the points allow."""

from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from attrs import frozen

from ftsim.model.reading.schema import unstructure
from ftsim.model.ships.shipyard import Build
from ftsim.play.keys import hash_of


@frozen(eq=False, slots=False)
class Fleet:
    name: str
    lines: tuple[tuple[Build, int], ...]

    @classmethod
    def of(cls, name: str, ships: Iterable[Build]) -> Fleet:
        return cls(name, tuple(Counter(ships).items()))

    @property
    def first_ship(self) -> Build:
        return self.lines[0][0]

    @cached_property
    def ships(self) -> int:
        return sum(count for _, count in self.lines)

    @cached_property
    def points(self) -> int:
        return sum(max(1, built.price.points_with_fighters) * count for built, count in self.lines)

    @cached_property
    def key(self) -> str:
        return hash_of([[unstructure(built.design), count] for built, count in self.lines])
