"""The tables that --why adds to `compare` and `sweep`."""

from collections.abc import Callable, Iterable

from ftsim.display.page import Json, Table
from ftsim.output.figures import percent


def _share(value: float) -> str:
    return percent(value, 0)


_COUNT = "{:.1f}".format
_COLUMNS: dict[str, tuple[str, Callable[[float], str]]] = {
    "shots": ("Shots", _COUNT),
    "median_range": ("Range", str),
    "overkill": ("Overkill", _share),
    "missiles": ("Missiles", _COUNT),
    "missiles_on_target": ("On target", _share),
    "missiles_struck": ("Struck", _share),
    "fighter_attacks": ("Fighter attacks", _COUNT),
    "damage_stopped": ("Damage stopped", _COUNT),
    "damage_taken": ("Damage taken", _COUNT),
    "ships_lost": ("Ships lost", _COUNT),
    "left_the_table": ("Flew off", "{:.2f}".format),
}
_CAPTION = "Counts are for one battle. Range is that of the middle shot. A column of 0 is left out."


def happenings_tables(heading: str, results: Iterable[tuple[str, Json]]) -> list[Table]:
    """One for each side. `results` have their labels."""
    sides: dict[str, list[tuple[str, Json]]] = {}
    for label, result in results:
        for side, own in (result.get("happenings") or {}).items():
            sides.setdefault(side, []).append((label, own))
    return [_table(heading, side, cases) for side, cases in sides.items()]


def _table(heading: str, side: str, cases: list[tuple[str, Json]]) -> Table:
    shown = {key: each for key, each in _COLUMNS.items() if any(own[key] for _, own in cases)}
    rows = [
        (label, *("" if own[key] is None else style(own[key]) for key, (_, style) in shown.items()))
        for label, own in cases
    ]
    columns = (heading, *(title for title, _ in shown.values()))
    return Table(f"What happened to {side}", columns, rows, 1, _CAPTION)
