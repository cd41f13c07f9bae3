"""Why a run came out as it did: each ship's fate, each weapon's work, fighters and missiles."""

from collections import defaultdict
from itertools import accumulate
from typing import Any

from attrs import frozen

from ftsim.model.reading.names import counted, some_of
from ftsim.model.rules.rule_set import MINE
from ftsim.study.answers.why import Why, why_of
from ftsim.study.stats.scorecard import Scorecard


@frozen(kw_only=True)
class ShipStory:
    side: str
    name: str
    design: str
    fates: dict[str, float]
    """The share of battles that ended each way for it."""
    destroyed_by: dict[str, float]
    damage: float
    repairs: float


@frozen(kw_only=True)
class WeaponStory:
    side: str
    name: str
    shots: float
    hits: float
    damage: float
    ranges: dict[int, int]
    """Shots at ships in all battles, by range rounded up."""
    usual_ranges: tuple[int, ...]
    """The ranges within which a tenth, half and nine tenths of those shots fell."""
    defence_shots: float
    kills: float


@frozen(kw_only=True)
class FlightStory:
    side: str
    name: str
    launched: float
    struck: float
    """A fighter counts each time that it attacks."""
    landed: float
    expired: float
    shot_down: dict[str, float]


@frozen(kw_only=True)
class Explanation:
    """Counts are means a battle, over the first `battles`."""

    battles: int
    ships: tuple[ShipStory, ...]
    weapons: tuple[WeaponStory, ...]
    flights: tuple[FlightStory, ...]
    why: dict[str, Why]
    """By side, from a closer look at fewer battles."""
    scores: dict[str, float]
    """By side, if the scenario has them."""

    @property
    def ailments(self) -> list[str]:
        notes = []
        # A missile that was shot down on its way was fired all the same.
        launched = {(flight.side, flight.name) for flight in self.flights if flight.launched}
        idle = [
            f"{weapon.name} ({weapon.side})"
            for weapon in self.weapons
            if weapon.name != MINE
            if not (weapon.shots + weapon.defence_shots or (weapon.side, weapon.name) in launched)
        ]
        if idle:
            notes.append(
                f"Never fired: {', '.join(idle)}, in {counted(self.battles, 'battle')}. Check "
                "arcs, ranges and what it can hit."
            )
        strays = [ship.name for ship in self.ships if ship.fates.get("left-the-table", 0) > 0.5]
        if strays:
            notes.append(
                f"Flew off the table in most battles: {some_of(strays, 5)}. Lower the "
                "starting speed, widen the table or choose a doctrine that turns."
            )
        return notes


def whys_of(surveyed: Scorecard) -> dict[str, Why]:
    return {side: why_of(surveyed.tallies, side, surveyed.battles) for side in surveyed.match.sides}


def explain(card: Scorecard, why: dict[str, Why]) -> Explanation:
    counts: dict[tuple[Any, ...], dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
    for (*whose, measure, detail), count in card.tallies.items():
        counts[tuple(whose)][measure][detail] = count

    def mean(owner: tuple[Any, ...], measure: str) -> float:
        return float(sum(counts[owner][measure].values()) / card.battles)

    def means(owner: tuple[Any, ...], measure: str) -> dict[str, float]:
        ranked = sorted(counts[owner][measure].items(), key=lambda item: (-item[1], item[0]))
        return {detail: count / card.battles for detail, count in ranked}

    setup = card.match.setup
    ships = tuple(
        ShipStory(
            side=force.name,
            name=ship.name,
            design=ship.build.name,
            fates=means(owner := ("ship", force.name, at), "fates"),
            destroyed_by=means(owner, "destroyed_by"),
            damage=mean(owner, "damage"),
            repairs=mean(owner, "repairs"),
        )
        for force in setup.forces
        for at, ship in enumerate(force.ships)
    )
    weapons = tuple(
        WeaponStory(
            side=owner[1],
            name=owner[2],
            shots=mean(owner, "ranges"),
            ranges=(ranges := dict(sorted(counts[owner]["ranges"].items()))),
            usual_ranges=usual_ranges(ranges),
            **{key: mean(owner, key) for key in ("hits", "damage", "defence_shots", "kills")},
        )
        for owner in list(counts)
        if owner[0] == "weapon" and _had_a_target(card, owner[1], owner[2])
    )
    flights = tuple(
        FlightStory(
            side=owner[1],
            name=owner[2],
            shot_down=means(owner, "shot_down"),
            **{key: mean(owner, key) for key in ("launched", "struck", "landed", "expired")},
        )
        for owner in list(counts)
        if owner[0] == "flight"
    )
    scores = {f.name: mean(("side", f.name, ""), "score") for f in setup.forces if f.side.score}
    return Explanation(
        battles=card.battles, ships=ships, weapons=weapons, flights=flights, why=why, scores=scores
    )


def usual_ranges(ranges: dict[int, int]) -> tuple[int, ...]:
    ranges = dict(sorted(ranges.items()))
    so_far = dict(zip(ranges, accumulate(ranges.values()), strict=True))
    total = sum(ranges.values())
    shares = (0.1, 0.5, 0.9) if total else ()
    return tuple(next(r for r, n in so_far.items() if n >= share * total) for share in shares)


def _had_a_target(card: Scorecard, side: str, label: str) -> bool:
    """Point defence with no fighters or missiles to face is not worth a line."""
    weapon = card.match.setup.rules.weapons.get(label)
    if weapon is None or weapon.damage is not None:
        return True
    sides = {key[1] for key in card.tallies if key[0] == "flight"}
    return bool(sides - {side})
