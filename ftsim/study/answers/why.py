"""What a survey of battles shows about one side: where its fire went, and what saved its hulls."""

from collections import Counter, defaultdict
from itertools import accumulate
from typing import Any

from attrs import frozen

from ftsim.engine.results.tallies import Tallies
from ftsim.engine.terms import LOST_FATES


@frozen(kw_only=True)
class GunUse:
    overkill: float
    """The share of its damage that fell beyond a ship's last box."""
    in_range: float | None
    in_arc: float | None
    """Of the turns that a mount could fire, those with an enemy in range, and in arc as well."""


@frozen(kw_only=True)
class Why:
    """Counts are means a battle."""

    battles: int
    firepower: tuple[float, ...]
    """At the start and after each turn, as a share of what it started with."""
    ships_lost: float
    lost_unfired: float
    """Of those, the ones that had neither fired at a ship nor launched."""
    damage_taken: float
    """By its hulls."""
    stopped: dict[str, float]
    """The damage kept off them by screens, by armour, and by each weapon used in defence."""
    fire: GunUse
    weapons: dict[str, GunUse]
    missiles: dict[str, dict[str, float]]
    """By type, how many were launched, and how many of those came to each end."""


def why_of(tallies: Tallies, side: str, battles: int) -> Why:
    counts: dict[str, dict[Any, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    changes: Counter[int] = Counter()
    lost = 0
    for (kind, whose, which, measure, detail), count in tallies.items():
        if whose == side:
            counts[kind][which][measure] += count
            lost += count * (measure == "fates" and detail in LOST_FATES)
            if measure == "firepower":
                changes[detail] = count
    ships, weapons = _sum(counts["ship"]), counts["weapon"]
    stopped = {name: _sum(counts["side"])[name] for name in ("screens", "armour")}
    stopped |= {name: weapon["stopped"] for name, weapon in weapons.items()}
    left = list(accumulate(changes[turn] for turn in range(max(changes, default=0) + 1)))
    return Why(
        battles=battles,
        firepower=tuple(max(0.0, round(each / left[0], 6)) for each in left) if left[0] else (),
        ships_lost=lost / battles,
        lost_unfired=ships["lost_unfired"] / battles,
        damage_taken=ships["damage"] / battles,
        stopped={name: each / battles for name, each in stopped.items() if abs(each) > 1e-6},
        fire=_use(_sum(weapons)),
        weapons={name: _use(w) for name, w in weapons.items() if w["turns"] or w["damage"]},
        missiles={
            name: {end: count / battles for end, count in _ends(flight).items()}
            for name, flight in counts["flight"].items()
            if not name.endswith(" fighters")
        },
    )


def _sum(counts: dict[Any, Counter[str]]) -> Counter[str]:
    total: Counter[str] = Counter()
    for each in counts.values():
        total.update(each)
    return total


def _use(weapon: Counter[str]) -> GunUse:
    turns = weapon["turns"]
    return GunUse(
        overkill=weapon["overkill"] / max(1, weapon["damage"]),
        in_range=weapon["in_range"] / turns if turns else None,
        in_arc=weapon["in_arc"] / turns if turns else None,
    )


def _ends(flight: Counter[str]) -> dict[str, int]:
    ends = {end: flight[end] for end in ("struck", "shot_down", "missed", "too_late")}
    ends["found_nothing"] = flight["expired"] - flight["missed"] - flight["too_late"]
    ends["still_flying"] = flight["launched"] - sum(ends.values())
    return {"launched": flight["launched"], **ends}
