"""`--vary KEY=VALUES`: the values that a sweep or a search gives to a key."""

import math
import re
from typing import Any

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.place import Place
from ftsim.model.settings import parse_settings, parse_value
from ftsim.study.spec import Study

MOST_VALUES = 1000
_DEFAULT_STEPS = 10
_NUMBER = r"\s*([-+]?\d{0,9}\.?\d{1,9})\s*"
_TO = r"(?::|\.\.|to)"
_RANGE = re.compile(f"{_NUMBER}{_TO}{_NUMBER}(?:(?::|by){_NUMBER})?")


@frozen
class Axis:
    name: str
    """One key, or several joined by commas, which all take the same value."""
    label: str
    values: tuple[Any, ...]
    names: tuple[Any, ...]
    """What each value is shown as: itself, unless it was given a name."""
    place: Place

    def changes(self, value: Any) -> dict[str, Any]:
        return {key.strip(): value for key in self.name.split(",")}


def axes_of(study: Study, most: int) -> list[Axis]:
    if not 1 <= len(study.vary) <= most:
        raise (study.place / "vary").error(
            f"{study.command} needs {'one' if most == 1 else 'one or two'}, as in "
            '--vary "sides.runner.ships[0].speed=4:24".'
        )
    labels = study.labels or tuple(study.vary)
    if len(set(labels)) != len(labels) or len(labels) != len(study.vary):
        raise (study.place / "labels").error("needs a different name for each key in vary.")
    axes = []
    for label, (name, written) in zip(labels, study.vary.items(), strict=True):
        place = study.place / "vary" / name
        if isinstance(written, dict):
            axis = Axis(name, label, tuple(written.values()), tuple(written), place)
        else:
            values = tuple(_values(written, place))
            axis = Axis(name, label, values, values, place)
        if not 2 <= len(axis.values) <= MOST_VALUES:
            raise _wrong(place)
        try:
            parse_settings(axis.changes(None))
        except InputError as error:
            raise (study.place / "vary").error(str(error)) from None
        axes.append(axis)
    return axes


def _wrong(place: Place) -> Exception:
    return place.error(
        f"needs 2 to {MOST_VALUES:,} values. Write a range as 4:24 or, with a step, 4:24:2, or "
        "list them as 4,8,16."
    )


def _values(written: Any, place: Place) -> list[Any]:
    if not isinstance(written, str):
        return written if isinstance(written, list) else []
    if found := _RANGE.fullmatch(written):
        numbers = [float(n) if "." in n else int(n) for n in found.groups() if n]
        return _range(*numbers, place=place)
    listed = parse_value(written if written.lstrip().startswith("[") else f"[{written}]")
    if isinstance(listed, str):
        listed = parse_value(f"[{written}]")
    return listed if isinstance(listed, list) else list(map(parse_value, written.split(",")))


def _range(first: float, last: float, step: float | None = None, *, place: Place) -> list[float]:
    """Both ends are included."""
    length = abs(last - first)
    if step is None:
        is_whole = isinstance(length, int)
        step = (
            max(1, math.ceil(length / 2 / _DEFAULT_STEPS)) if is_whole else length / _DEFAULT_STEPS
        )
    if not step or length / abs(step) >= MOST_VALUES:
        raise _wrong(place)
    step = abs(step) if last > first else -abs(step)
    count = math.ceil(length / abs(step) - 1e-9)
    return [*(round(first + step * at, 9) for at in range(count)), last]
