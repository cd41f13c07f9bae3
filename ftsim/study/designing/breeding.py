"""New blueprints: a first generation that tries everything once, and then changes to the best."""

import math
from collections.abc import Callable, Sequence
from itertools import islice
from random import Random

from attrs import evolve

from ftsim.model.ships.design import MOST_LAYERS, MOST_THRUST, Design
from ftsim.model.ships.kits import Kit, attacks_ships
from ftsim.model.ships.mounts import mount_of
from ftsim.study.designing.drawing_office import Blueprint, DrawingOffice

_MOST_KINDS = 5
_CROSSING = 0.2
_ROWS = (3, 4, 5, 6)
_WAYS = 1000
"""More than there are. A blueprint's way goes round those that suit its ship."""


class Breeder:
    def __init__(self, office: DrawingOffice, luck: Random) -> None:
        self._office, self._luck = office, luck
        self._changes: dict[Callable[[Blueprint], Blueprint], float] = {
            self._resize: 4,
            self._shrink: 0.4,
            self._rework_hull: 6,
            self._add: 2.5,
            self._swap: 2.5,
            self._drop: 2,
            self._reweigh: 2,
            self._vary: 2.5,
            self._refly: 1.5,
        }

    def founders(self, stock: Sequence[Design]) -> list[Blueprint]:
        """The stock ships, and each weapon on a light hull, a heavy one and the smallest."""
        office = self._office
        plans = sorted(map(office.blueprint_of, stock), key=lambda plan: plan.hull.mass)
        found = list(plans)
        for kit in office.weapons:
            rearmed = [self._rearmed(plan, kit) for plan in plans]
            for each in (rearmed, reversed(rearmed), map(self._shrink, rearmed[:1])):
                found += islice(filter(office.built, each), 1)
        least, most = office.masses
        for _ in range(200 * (not any(map(office.built, found)))):
            # Rules under which no stock hull is legal: start from bare hulls.
            mass = self._luck.randint(least, most)
            boxes = self._luck.randint(1, mass) if office.rules.designs_state_hull else None
            hull = Design(mass=mass, thrust=self._luck.randint(0, 8), hull=boxes)
            kits = (self._luck.choice(office.weapons), self._luck.choice(office.kits))
            found.append(Blueprint(hull, tuple(dict.fromkeys(kits, 1.0).items())))
        return found

    def child(self, parents: Sequence[Blueprint]) -> Blueprint:
        """The first parents are the likeliest. It may not be legal."""
        luck = self._luck
        plan, other = luck.choices(parents, [1 / (at + 2) for at in range(len(parents))], k=2)
        if luck.random() < _CROSSING:
            plan = evolve(plan, hull=other.hull)
        changes = luck.choices([*self._changes], [*self._changes.values()], k=luck.randint(1, 3))
        for change in changes:
            plan = change(plan)
        return plan

    def _is_weapon(self, kit: Kit) -> bool:
        return attacks_ships(mount_of(kit.fitting, self._office.rules))

    def _rearmed(self, plan: Blueprint, kit: Kit) -> Blueprint:
        support = [(other, share) for other, share in plan.mix if not self._is_weapon(other)]
        rest = sum(share for other, share in plan.mix if self._is_weapon(other))
        return evolve(plan, mix=(*support, (kit, rest or 4.0 * max(1, len(support)))))

    def _resize(self, plan: Blueprint) -> Blueprint:
        luck, mass = self._luck, plan.hull.mass
        least, most = map(math.log, self._office.masses)
        # A small step finds the edge of a class, and a leap another class.
        masses = (
            mass + luck.choice((-2, -1, 1, 2)),
            mass * math.exp(luck.gauss(0, 0.35)),
            math.exp(luck.uniform(least, most)),
        )
        return evolve(
            plan, hull=self._office.resized(plan.hull, luck.choices(masses, (3, 5, 2))[0])
        )

    def _shrink(self, plan: Blueprint) -> Blueprint:
        """To the least mass that carries its chief weapon."""
        office, (kit, _) = self._office, max(plan.mix, key=lambda each: each[1])
        least, most = office.masses
        masses = dict.fromkeys(round(least * (most / least) ** (at / 32)) for at in range(33))
        for mass in masses:
            smaller = evolve(plan, hull=office.resized(plan.hull, mass))
            if (built := office.built(smaller)) and kit.label in (m.label for m in built.mounts):
                return smaller
        return plan

    def _rework_hull(self, plan: Blueprint) -> Blueprint:
        office, luck, hull = self._office, self._luck, plan.hull
        step, boxes = luck.choice((-2, -1, -1, 1, 1, 2)), max(1, round(hull.mass / 16))
        armour = step * (boxes if office.rules.damage.armour == "boxes" else 1)
        most_screens = office.rules.damage.most_screens
        choices = [
            evolve(hull, thrust=max(0, min(MOST_THRUST, hull.thrust + step))),
            evolve(hull, screens=max(0, min(most_screens, hull.screens + step))),
            evolve(hull, armour=(*hull.layers[:-1], max(0, hull.layers[-1] + armour))),
        ]
        choices += [evolve(hull, hull=max(1, hull.hull + step * boxes))] if hull.hull else []
        if (
            office.charges_for("armour_depth")
            and hull.layers[-1] > 0
            and len(hull.layers) < MOST_LAYERS
        ):
            choices.append(evolve(hull, armour=(*hull.layers, boxes)))
        if office.charges_for("rows"):
            choices.append(evolve(hull, rows=luck.choice(_ROWS)))
        if office.charges_for("advanced_drive"):
            choices.append(evolve(hull, advanced_drive=not hull.advanced_drive))
        changed = (office.resized(each, hull.mass) for each in choices)
        return evolve(plan, hull=luck.choice([h for h in changed if h != hull] or [hull]))

    def _add(self, plan: Blueprint) -> Blueprint:
        kit = self._luck.choice(self._office.kits)
        share = (
            self._luck.uniform(0.2, 1.5) if self._is_weapon(kit) else self._luck.uniform(0.02, 0.3)
        )
        return _with(plan, None, kit, share * (sum(each for _, each in plan.mix) or 1))

    def _swap(self, plan: Blueprint) -> Blueprint:
        old, share = max(plan.mix, key=lambda each: each[1] * self._luck.random())
        swapped = _with(plan, old, self._luck.choice(self._office.weapons), share)
        return swapped if self._office.built(swapped) else self._shrink(swapped)

    def _drop(self, plan: Blueprint) -> Blueprint:
        old, _ = self._luck.choice(plan.mix)
        return evolve(plan, mix=tuple(each for each in plan.mix if each[0] != old) or plan.mix)

    def _reweigh(self, plan: Blueprint) -> Blueprint:
        old, share = self._luck.choice(plan.mix)
        return _with(plan, old, old, share * math.exp(self._luck.gauss(0, 0.8)))

    def _vary(self, plan: Blueprint) -> Blueprint:
        old, share = max(plan.mix, key=lambda each: each[1] * self._luck.random())
        return _with(plan, old, self._luck.choice(self._office.relatives(old)), share)

    def _refly(self, plan: Blueprint) -> Blueprint:
        return evolve(plan, way=self._luck.choice((0, self._luck.randrange(_WAYS))))


def _with(plan: Blueprint, old: Kit | None, new: Kit, share: float) -> Blueprint:
    mix = {kit: own for kit, own in plan.mix if kit != old}
    mix[new] = mix.get(new, 0) + share
    return evolve(plan, mix=tuple(mix.items())[-_MOST_KINDS:])
