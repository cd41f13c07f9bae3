"""`--vary KEY=VALUES`: the values that a sweep or a search gives to a key."""

import math
import re
from typing import Any, get_args

from attrs import frozen

from ftsim.errors import InputError
from ftsim.model.reading.formula import Formula
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import SHARE, Reads
from ftsim.model.reading.settings import parse_value
from ftsim.model.scenario.changes import Change, setting
from ftsim.study.question.cases import Case, origin_of
from ftsim.study.question.spec import Study

MOST_VALUES = 1000
_DEFAULT_STEPS = 10
_FEWEST_WHOLE_STEPS = 4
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
    origin: str
    is_whole: bool
    """Whether only whole numbers lie between its values."""
    has_steps: bool
    """Whether more was written than its two ends."""

    def changes(self, value: Any) -> list[Change]:
        return _changes(self.name, value, self.origin)


def _changes(name: str, value: Any, origin: str) -> list[Change]:
    return [setting(key.strip(), value, origin, is_varied=True) for key in name.split(",")]


def axes_of(study: Study, case: Case, most: int) -> list[Axis]:
    """`case` is one of the study's, on which the keys are tried."""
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
        origin = origin_of(study, "vary")
        is_whole = not _takes_fractions(name, written, origin, case)
        is_named = isinstance(written, dict)
        values = tuple(written.values() if is_named else _values(written, is_whole, place))
        if not 2 <= len(values) <= MOST_VALUES:
            raise _wrong(place)
        is_whole = is_whole and all(isinstance(value, int) for value in values)
        names = tuple(written) if is_named else values
        span = _RANGE.fullmatch(written) if isinstance(written, str) else None
        has_steps = bool(span[3]) if span else len(values) > 2
        axes.append(Axis(name, label, values, names, place, origin, is_whole, has_steps))
    return axes


def _takes_fractions(name: str, written: Any, origin: str, case: Case) -> bool:
    """Whether the key tells between whole numbers. Prices, dice and most formulas do not."""
    for change in _changes(name, None, origin):
        kind, *marks = get_args(change.kind) or [change.kind]
        is_chance = kind is Formula and any(
            isinstance(mark, Reads) and mark.limits == SHARE for mark in marks
        )
        # A switch is whatever the formulas make of it, and is usually a count.
        if not is_chance and (kind is not float or change.address[1] == "switches"):
            return False
    try:
        # Only its doctrine knows whether a parameter is a whole number.
        values = _values(written, True, Place())
        case.draft(_changes(name, min(values) + 0.5, origin)).check_parameters()
    except InputError, TypeError, ValueError:
        return False
    return True


def _wrong(place: Place) -> Exception:
    return place.error(
        f"needs 2 to {MOST_VALUES:,} values. Write a range as 4:24 or, with a step, 4:24:2, or "
        "list them as 4,8,16."
    )


def _values(written: Any, is_whole: bool, place: Place) -> list[Any]:
    if not isinstance(written, str):
        return written if isinstance(written, list) else []
    if found := _RANGE.fullmatch(written):
        numbers = [float(n) if "." in n else int(n) for n in found.groups() if n]
        if (
            not is_whole
            and len(numbers) == 2
            and abs(numbers[1] - numbers[0]) < _FEWEST_WHOLE_STEPS
        ):
            numbers = list(map(float, numbers))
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
