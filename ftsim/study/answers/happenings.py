"""A few figures for each side of each case, for questions that a win rate does not answer."""

from collections import Counter

from attrs import frozen

from ftsim.study.answers.explanation import Explanation, usual_ranges


@frozen(kw_only=True)
class Happenings:
    """Counts are means a battle. A share is None if there was nothing to take it of."""

    shots: float
    """At ships."""
    median_range: int | None
    overkill: float
    missiles: float
    missiles_on_target: float | None
    """The share that found a ship, whatever then became of them."""
    missiles_struck: float | None
    fighter_attacks: float
    damage_stopped: float
    damage_taken: float
    ships_lost: float
    left_the_table: float


def happenings_of(explanation: Explanation, side: str) -> Happenings:
    why, ranges, ends = explanation.why[side], Counter[int](), Counter[str]()
    flights = [flight for flight in explanation.flights if flight.side == side]
    guns = [gun for gun in explanation.weapons if gun.side == side and gun.name not in why.missiles]
    for gun in guns:
        ranges.update(gun.ranges)
    for each in why.missiles.values():
        ends.update(each)
    launched, astray = ends["launched"], ends["found_nothing"] + ends["still_flying"]
    return Happenings(
        shots=sum(gun.shots for gun in guns),
        median_range=usual_ranges(ranges)[1] if ranges else None,
        overkill=why.fire.overkill,
        missiles=launched,
        missiles_on_target=1 - astray / launched if launched else None,
        missiles_struck=ends["struck"] / launched if launched else None,
        fighter_attacks=sum(each.struck for each in flights if each.name not in why.missiles),
        damage_stopped=sum(why.stopped.values()),
        damage_taken=why.damage_taken,
        ships_lost=why.ships_lost,
        left_the_table=sum(
            ship.fates.get("left-the-table", 0) for ship in explanation.ships if ship.side == side
        ),
    )
