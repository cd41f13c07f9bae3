"""What each ship is for, so that a side can give each kind a doctrine of its own."""

from ftsim.model.rules.weapons import Weapon
from ftsim.model.scenario.setup import Force, PlacedShip
from ftsim.model.ships.shipyard import Build

ROLES = ("runners", "carriers", "missile-ships", "escorts", "bow-gunners")
"""A ship that has several is flown by the first for which a doctrine is given."""


def roles_in(force: Force) -> dict[PlacedShip, list[str]]:
    goal, ships = force.side.goal, force.ships
    runners = force.runners if goal.exit else frozenset()
    carriers = {build for build in force.builds if any(m.fighter for m in build.mounts)}
    wards = {s for s in ships if s.build in carriers or s.build.design.kind == "merchant"}
    wards |= {*force.named(goal.protect, goal.place)}
    arms = {build: (_has_missiles(build), _has_bow_guns(build)) for build in force.builds}

    def roles_of(ship: PlacedShip) -> list[str]:
        has_missiles, has_bow_guns = arms[ship.build]
        is_escort = bool(wards) and ship not in wards
        has = (ship in runners, ship.build in carriers, has_missiles, is_escort, has_bow_guns)
        return [role for role, has_it in zip(ROLES, has, strict=True) if has_it]

    return {ship: roles_of(ship) for ship in ships}


def _has_missiles(build: Build) -> bool:
    return any(isinstance(m.rule, Weapon) and (m.rule.flight or m.rule.salvo) for m in build.mounts)


def _has_bow_guns(build: Build) -> bool:
    """Whether half of its guns or more cover one arc."""
    guns = [
        mount
        for mount in build.mounts
        if isinstance(rule := mount.rule, Weapon)
        if rule.damage and not (rule.flies_as or rule.shots or rule.is_sidearm)
    ]
    return bool(guns) and 2 * sum(len(gun.arcs) == 1 for gun in guns) >= len(guns)
