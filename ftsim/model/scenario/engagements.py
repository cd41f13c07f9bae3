"""The standard engagements: a seeded family of fair set-ups, and two fleets placed in one."""

import math
import random
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import Annotated

from attrs import frozen

from ftsim.model.reading.files import DATA, read_toml
from ftsim.model.reading.limits import Turn
from ftsim.model.reading.names import find
from ftsim.model.reading.place import Place, place_field
from ftsim.model.reading.schema import Between, Name, structure
from ftsim.model.scenario.written import Squadron, Table
from ftsim.model.ships.design import Design

STANDARD = DATA / "engagements.toml"
_SPANS = ("ships", "range", "speed", "angle", "room", "width")
_SPACING = 3.0
_Ships = Annotated[int, Between(2, 200)]
_Speed = Annotated[int, Between(0, 100)]
_Angle = Annotated[int, Between(0, 6)]
_Length = Annotated[float, Between(1, 1000)]


@frozen(kw_only=True)
class Field:
    opponents: tuple[str, ...] = ()
    hulls: tuple[str, ...] = ()
    place: Place = place_field()


@frozen(kw_only=True)
class Engagement:
    ships: int
    range: float
    speed: int
    angle: int
    scatter: float
    room: float
    width: float
    has_table: bool

    @property
    def table(self) -> Table | None:
        height = self.range + 2 * self.room
        return Table(width=self.width, height=height) if self.has_table else None

    def squadrons(
        self, lines: Sequence[tuple[str, Design, int]], scale: float, side: int
    ) -> tuple[Squadron, ...]:
        """Each line is a block, and the blocks make a square. `scale` is what a budget will do."""
        across = math.ceil(math.sqrt(len(lines)))
        ranks = math.ceil(math.sqrt(math.ceil(scale * max(count for *_, count in lines) + 1e-3)))
        # Close enough that the fleet is on the table whichever way it points.
        spacing = min(_SPACING, min(self.room, self.width / 2) / (2 * across * ranks))
        sign, squadrons = (1, -1)[side], []
        for at, (name, design, count) in enumerate(lines):
            right = (at % across - (across - 1) / 2) * ranks * spacing
            back = self.range / 2 + at // across * ranks * spacing
            place = self.width / 2 + sign * right, self.room + self.range / 2 - sign * back
            squadrons.append(
                Squadron(
                    design=name,
                    count=count,
                    at=(round(place[0], 3), round(place[1], 3)),
                    course=(self.angle + 6 * side) % 12 or 12,
                    speed=min(self.speed, 3 * design.thrust),
                    formation="block",
                    spacing=round(spacing, 3),
                    scatter=self.scatter,
                )
            )
        return tuple(squadrons)


@frozen(kw_only=True, slots=False)
class Engagements:
    about: str = ""
    setups: Annotated[int, Between(1, 100)]
    seed: Annotated[int, Between(0, 2**63 - 1)]
    turns: Turn
    ships: tuple[_Ships, _Ships]
    range: tuple[_Length, _Length]
    speed: tuple[_Speed, _Speed]
    angle: tuple[_Angle, _Angle]
    scatter: Annotated[float, Between(0, 100)]
    open_space: Annotated[float, Between(0, 1)]
    room: tuple[_Length, _Length]
    width: tuple[_Length, _Length]
    fields: frozendict[Name, Field]
    """By edition."""
    place: Place = place_field()

    @cached_property
    def drawn(self) -> list[Engagement]:
        """Each key's values are spread evenly over its span, and then shuffled."""
        luck, count = random.Random(self.seed), self.setups

        def shares() -> list[float]:
            return sorted(((at + 0.5) / count for at in range(count)), key=lambda _: luck.random())

        def values(key: str) -> list[int]:
            least, most = getattr(self, key)
            return [min(most, math.floor(least + (most - least + 1) * at)) for at in shares()]

        columns, tables = {key: values(key) for key in _SPANS}, shares()
        for at in range(0, count, 2):
            columns["angle"][at] *= -1
        return [
            Engagement(
                **{key: column[at] for key, column in columns.items()},
                scatter=self.scatter,
                has_table=tables[at] > self.open_space,
            )
            for at in range(count)
        ]


def read_engagements(path: Path = STANDARD) -> Engagements:
    raw, place = read_toml(path), Place(str(path))
    usual = {key: value for key, value in read_toml(STANDARD).items() if not find(key, raw)}
    family = structure(usual | raw, Engagements, place)
    for key in _SPANS:
        least, most = getattr(family, key)
        if least > most:
            raise (place / key).error(f"must have the least first, as in [{most:g}, {least:g}].")
    return family
