"""Reading out what a batch has added up."""

from collections import Counter
from typing import Any

from ftsim.engine.build.battle import BattleBuilder
from ftsim.engine.native.memory.packing import Memory
from ftsim.engine.terms import Fate

Tallies = Counter[tuple[Any, ...]]
"""Counts by (what is counted, side, which one, measure, detail). Two add up with update()."""
_SURVEYED = " overkill stopped turns in_range in_arc"


def read_tallies(built: BattleBuilder, memory: Memory) -> Tallies:
    tallies: Tallies = Counter()
    design_builder, is_survey = built.design_builder, built.battle.surveying
    causes = design_builder.causes

    def read(key: tuple[Any, ...], struct: Any, totals: str, **lists: Any) -> None:
        packed = memory.handle_of(struct)
        for measure in totals.split():
            tallies[*key, measure, None] += getattr(packed, measure)
        for measure, details in lists.items():
            for detail, count in zip(details, getattr(packed, measure), strict=False):
                if count:
                    tallies[*key, measure, detail] += count

    for key, weapon in design_builder.weapon_tallies.items():
        ranges = range(len(weapon.ranges))
        read(
            ("weapon", *key),
            weapon,
            "hits damage defence_shots kills" + _SURVEYED * is_survey,
            ranges=ranges,
        )
    for key, flight in design_builder.flight_tallies.items():
        read(
            ("flight", *key),
            flight,
            "launched struck landed expired missed too_late",
            shot_down=causes,
        )
    fates = [fate.word for fate in Fate]
    for force, side in zip(built.setup.forces, built.sides, strict=True):
        if side.goal.is_scored:
            read(("side", force.name, ""), side.survey, "score")
        if is_survey:
            turns = range(len(side.survey.firepower))
            read(("side", force.name, ""), side.survey, "screens armour", firepower=turns)
        for at, ship in enumerate(side.ships):
            owner = ("ship", force.name, at)
            read(
                owner,
                ship.tally,
                "damage repairs"
                + " lost_unfired shots_lost disarmed turns silent_turns" * is_survey,
                fates=fates,
                destroyed_by=causes,
            )
    return tallies
