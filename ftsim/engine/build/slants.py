"""The ways in which one target can be seen: from each angle, through dust, and by a survey."""

from collections.abc import Collection
from itertools import product

from attrs import evolve

from ftsim.dice.unit import Unit
from ftsim.model.reading.formula import Formula, Number, parts_of, values_of
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.rule_set import RuleSet

_POINTS_OFF = range(7)


class Slants:
    """A profile is the first of a run of rows, one for each slant. Offsets pick among them."""

    def __init__(
        self, rules: RuleSet, formulas: Collection[Formula], has_dust: bool, surveying: bool
    ) -> None:
        self._most_screens, self._has_dust, self._surveying = (
            rules.damage.most_screens,
            has_dust,
            surveying,
        )
        ways_out, leaving = _angles(rules, formulas, "firer")
        ways_in, self.striking = _angles(rules, formulas, "target")
        self.leaving = tuple(len(ways_in) * number for number in leaving)
        self._angles = [out | in_ for out, in_ in product(ways_out, ways_in)]
        self.real = len(self._angles)
        """The rest are imagined, and sway no doctrine."""
        self.veiled = self.real * has_dust
        self.unscreened = self.real + self.veiled
        self.bare = self.unscreened + 1
        self.count = self.unscreened + 2 * surveying

    def of(self, unit: Unit) -> list[Unit]:
        seen = [unit.noting(facts) for facts in self._angles]
        if self._has_dust:
            screens = max(unit.screens, min(unit.screens + 1, self._most_screens))
            seen += [evolve(each, screens=screens) for each in seen]
        if self._surveying:
            seen += [evolve(seen[0], screens=0), evolve(seen[0], screens=0, armour=0)]
        return seen


def _angles(
    rules: RuleSet, formulas: Collection[Formula], role: str
) -> tuple[list[dict[str, Number]], tuple[int, ...]]:
    """Those that the formulas tell apart, dead ahead first; and by `angle_of`, which each is."""
    parts = formulas and parts_of(
        formulas, {name for name in rules.angles if name.startswith(role)}, rules.switch_facts
    )
    if not parts:
        return [{}], ()
    count = len(rules.arcs)
    found: dict[object, tuple[int, dict[str, Number]]] = {}
    numbers = []
    for arc, points in product(range(count), _POINTS_OFF):
        facts: dict[str, Number] = {f"{role}.{spelt(name)}": 0 for name in rules.arcs}
        facts |= {f"{role}.{spelt(rules.arcs[arc])}": 1, f"{role}.bearing": points}
        if abs(12 * min(arc, count - arc) / count - points) > 6 / count + 0.5:
            numbers.append(0)  # no place lies both in this arc and that far off the bow
        else:
            key = values_of(parts, facts | rules.switch_facts)
            numbers.append(found.setdefault(key, (len(found), facts))[0])
    return [facts for _, facts in found.values()], tuple(numbers)
