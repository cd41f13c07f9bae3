"""The tables that explain how each side, or each design, fared."""

from collections.abc import Mapping

from ftsim.display.page import Block, Chart, Json, Table
from ftsim.display.plots import Lines, Series
from ftsim.output.figures import percent

_TURNS = (3, 6, 9)
_MOST_LINES = 8
_ENDS = {
    "struck": "Struck",
    "shot_down": "Shot down",
    "missed": "No lock",
    "too_late": "Target gone",
    "found_nothing": "Found nothing",
    "still_flying": "Still flying",
}


def why_blocks(whys: Mapping[str, Json], heading: str, in_terminal: bool = True) -> list[Block]:
    """With `in_terminal` off, the terminal gets only the first table."""
    if not whys:
        return []
    lines = [
        Series(name, range(len(why["firepower"])), why["firepower"]) for name, why in whys.items()
    ]
    chart = Chart("Firepower left", Lines("Turn", "Firepower left", lines, percent=True))
    tables = [table(whys, heading, in_terminal) for table in (_defences, _guns, _missiles)]
    return [
        _overview(whys, heading),
        *(table for table in tables if table.rows),
        *[chart] * (len(lines) <= _MOST_LINES),
    ]


def _share(value: float | None) -> str:
    return "" if value is None else percent(value, 0)


def _overview(whys: Mapping[str, Json], heading: str) -> Table:
    rows = [
        (
            name,
            " ".join(_share(why["firepower"][: turn + 1][-1]) for turn in _TURNS)
            if why["firepower"]
            else "",
            _share(why["fire"]["in_arc"]),
            _share(why["fire"]["overkill"]),
            _share(why["lost_unfired"] / why["ships_lost"] if why["ships_lost"] else None),
            f"{sum(why['stopped'].values()):.1f}",
            f"{why['damage_taken']:.1f}",
        )
        for name, why in whys.items()
    ]
    columns = (heading, "Firepower left", "Has a target", "Overkill", "Lost unfired")
    battles = min(why["battles"] for why in whys.values())
    caption = (
        f"From a closer look at about {battles:,} battles. Firepower is after turns 3, 6 and 9. "
        "Has a target is the share of a gun's turns with an enemy in range and arc. Lost unfired "
        "is a share of the ships lost."
    )
    return Table("Why", (*columns, "Damage stopped", "Damage taken"), rows, 1, caption)


def _defences(whys: Mapping[str, Json], heading: str, in_terminal: bool) -> Table:
    rows = [
        (name, defence, f"{damage:.1f}")
        for name, why in whys.items()
        for defence, damage in why["stopped"].items()
    ]
    columns = (heading, "Defence", "Damage stopped")
    caption = "A weapon stops what the attackers that it shot down would have done in one strike."
    return Table("Defences", columns, rows, 2, caption, in_terminal)


def _guns(whys: Mapping[str, Json], heading: str, in_terminal: bool) -> Table:
    rows = [
        (name, weapon, *(_share(use[key]) for key in ("in_range", "in_arc", "overkill")))
        for name, why in whys.items()
        for weapon, use in why["weapons"].items()
    ]
    columns = (heading, "Weapon", "Enemy in range", "And in arc", "Overkill")
    return Table("Chances to fire", columns, rows, 2, "", in_terminal)


def _missiles(whys: Mapping[str, Json], heading: str, in_terminal: bool) -> Table:
    rows = [
        (
            name,
            kind,
            f"{ends['launched']:.1f}",
            *(_share(ends[end] / ends["launched"]) for end in _ENDS),
        )
        for name, why in whys.items()
        for kind, ends in why["missiles"].items()
        if ends["launched"]
    ]
    columns = (heading, "Type", "Launched", *_ENDS.values())
    return Table("What became of the missiles", columns, rows, 2, "", in_terminal)
