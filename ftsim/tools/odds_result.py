"""What `odds` gives back."""

from collections.abc import Mapping
from fractions import Fraction
from functools import cached_property
from typing import Any, NamedTuple

from attrs import frozen
lazy import polars as pl

from ftsim.model.reading.formula import Number

_DIGITS = 10
"""Endless re-rolls are followed far enough for this many."""


def _rounded(value: Number | float) -> float:
    return round(float(value), _DIGITS)


class Defence(NamedTuple):
    screens: int = 0
    armour: int = 0
    armour_boxes: int = 0


@frozen(slots=False)
class Shot:
    """The odds at one range, as exact fractions."""

    hit: Fraction
    distribution: Mapping[int, Fraction]
    stopped: Fraction
    """The mean damage that armour boxes take."""
    effects: Mapping[str, Fraction]
    by_layer: tuple[Fraction, ...] = ()
    """The mean on each layer of armour from the outermost, if none runs out."""

    @cached_property
    def mean(self) -> Fraction:
        return Fraction(sum(damage * chance for damage, chance in self.distribution.items()))


@frozen(kw_only=True)
class Curve:
    """One weapon under one rule set against one defence, by range."""

    weapon: str
    rules: str
    against: str
    count: int
    defence: Defence
    mass: float
    points: float
    edges: tuple[Number, ...]
    """The far edges of its bands. Empty if the odds change within a band."""
    shots: Mapping[Number, Shot]

    def figures(self, distance: Number) -> dict[str, Any]:
        shot = self.shots[distance]
        return {
            "weapon": self.weapon,
            "rules": self.rules,
            "against": self.against,
            "count": self.count,
            "range": float(distance),
            **self.defence._asdict(),
            "hit": float(shot.hit),
            "mean": _rounded(shot.mean),
            "mean_to_hull": _rounded(shot.mean - shot.stopped),
            **({"mean_by_layer": [*map(_rounded, shot.by_layer)]} if shot.by_layer else {}),
            "mass": float(self.mass),
            "points": self.points,
            "mean_per_mass": _rounded(shot.mean / self.mass) if self.mass else None,
            "mean_per_point": _rounded(shot.mean / self.points) if self.points else None,
        }


@frozen
class Odds:
    """With a range, `hit`, `mean` and `distribution` are the first weapon's and rule set's."""

    curves: tuple[Curve, ...]
    caption: str
    range: float | None
    notes: tuple[str, ...]

    @property
    def exact(self) -> Shot:
        if self.range is None:
            raise AttributeError("give odds() a range, or read .frame for every range")
        return next(iter(self.curves[0].shots.values()))

    @property
    def hit(self) -> float:
        return float(self.exact.hit)

    @property
    def mean(self) -> float:
        return _rounded(self.exact.mean)

    @property
    def distribution(self) -> dict[int, float]:
        return {damage: float(chance) for damage, chance in self.exact.distribution.items()}

    @property
    def frame(self) -> pl.DataFrame:
        """A row for each weapon, rule set, defence and range."""

        return pl.DataFrame(self._rows(), infer_schema_length=None)

    def _rows(self) -> list[dict[str, Any]]:
        return [curve.figures(distance) for curve in self.curves for distance in curve.shots]

    def to_json(self) -> dict[str, Any]:
        rows = self._rows()
        if self.range is None:
            return {"shots": rows, "notes": list(self.notes)}
        for row, curve in zip(rows, self.curves, strict=True):
            (shot,) = curve.shots.values()
            row["distribution"] = {str(n): float(chance) for n, chance in shot.distribution.items()}
            row["effects"] = {effect: float(chance) for effect, chance in shot.effects.items()}
        return {**rows[0], "shots": rows, "notes": list(self.notes)}
