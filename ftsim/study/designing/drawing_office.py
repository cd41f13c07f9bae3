"""A blueprint says what a ship is for. The drawing office makes a legal design of it, if it can."""

from collections.abc import Sequence
from functools import cached_property

from attrs import evolve, frozen

from ftsim.errors import InputError
from ftsim.model.reading.names import plain
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import names_read
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.rules.weapons import by_any_name
from ftsim.model.ships.design import Design
from ftsim.model.ships.kits import Kit, attacks_ships, does_nothing, kits_of, variants_of
from ftsim.model.ships.mounts import mount_of
from ftsim.model.ships.shipyard import Build, build, checked_build

_MOST_OF_A_KIND = 100
_LIGHTEST = 0.5
"""In sharing out the room, so that a massless system is not wanted without end."""
_FEATURES = ("screens", "armour", "advanced-drive")


@frozen
class Blueprint:
    hull: Design
    """With no systems."""
    mix: tuple[tuple[Kit, float], ...]
    """Each with its part of the room that the hull leaves."""
    way: int = 0
    """Which way of flying suits it."""


class DrawingOffice:
    """Every design is a warship with an FTL drive."""

    def __init__(self, rules: RuleSet, masses: tuple[int, int], without: Sequence[str]) -> None:
        self.rules, self.masses = rules, masses
        kits = [kit for name in rules.fittings for kit in kits_of(name, rules)]
        names = by_any_name(rules.fittings)
        known = [*names, *(kit.label for kit in kits), *_FEATURES]
        known += sorted({label for name in rules.fittings for label in rules.labels(name)})
        spelt = (f"{name}s" if plain(name) == "screen" else name for name in without)
        chosen = (Place("--without").choose(name, dict.fromkeys(known), "item") for name in spelt)
        self._barred = {names.get(name, name) for name in chosen}
        self.kits = [kit for kit in kits if self._is_on_offer(kit)]
        self.weapons = [kit for kit in self.kits if attacks_ships(mount_of(kit.fitting, rules))]
        if not self.weapons:
            raise InputError("--without: leaves no weapon to arm a ship with. Allow one.")
        self._builds: dict[tuple[object, ...], Build | None] = {}

    def charges_for(self, fact: str) -> bool:
        """A feature that the rules do not charge for is an alien's, and not for sale."""
        return fact in self._priced and plain(fact) not in self._barred

    @cached_property
    def _priced(self) -> frozenset[str]:
        return names_read(self.rules.construction.points, self.rules.construction.mass)

    def relatives(self, kit: Kit) -> list[Kit]:
        """The same weapon in its other classes, arcs or types."""
        same = [other for other in self.kits if other.fitting.type == kit.fitting.type]
        usual = next((other for other in same if other.label == kit.label), kit)
        return [*same, *variants_of(usual, self.rules)]

    def chief_weapon(self, design: Design) -> str:
        """The one to which it gives most mass."""
        armed = [each for each in design.systems if attacks_ships(mount_of(each, self.rules))]
        return max(armed, key=lambda each: each.count * self._mass(Kit(each), design)).type

    def blueprint_of(self, design: Design) -> Blueprint:
        """As near as may be, without what is barred."""
        offered = {kit.label: kit for kit in self.kits}
        mix: dict[Kit, float] = {}
        for fitting in design.systems:
            label = mount_of(fitting, self.rules).label
            if (kit := offered.get(label)) and fitting.count:
                mix[kit] = mix.get(kit, 0) + fitting.count * self._mass(kit, design)
        hull = Design(
            mass=design.mass,
            thrust=design.thrust,
            screens=design.screens,
            armour=design.armour,
            hull=design.hull,
            rows=design.rows if self.charges_for("rows") else None,
        )
        return Blueprint(self.resized(hull, design.mass), tuple(mix.items()))

    def resized(self, hull: Design, mass: float) -> Design:
        """Within the masses asked for, with its boxes in proportion, and with nothing barred."""
        size = max(self.masses[0], min(self.masses[1], round(mass)))
        scale, is_boxed = size / hull.mass, self.rules.damage.armour == "boxes"
        boxes = (round(each * (scale if is_boxed else 1)) for each in hull.layers)
        layers = tuple(each for each in boxes if each > 0 and "armour" not in self._barred)
        return evolve(
            hull,
            mass=size,
            hull=hull.hull and max(1, round(hull.hull * scale)),
            armour=layers if layers[1:] else sum(layers),
            screens=hull.screens * ("screens" not in self._barred),
        )

    def built(self, blueprint: Blueprint) -> Build | None:
        """None if it cannot be made both legal and armed."""
        key = blueprint.hull, blueprint.mix
        if key not in self._builds:
            try:
                self._builds[key] = self._fitted_out(blueprint)
            except InputError:  # a formula of the rules has no value for so odd a ship
                self._builds[key] = None
        return self._builds[key]

    def _fitted_out(self, blueprint: Blueprint) -> Build | None:
        hull, mix = blueprint.hull, sorted(blueprint.mix, key=lambda each: each[1])
        counts = {kit: 0 for kit, _ in mix}

        def design() -> Design:
            systems = (each for kit, count in reversed(counts.items()) for each in kit.times(count))
            return evolve(hull, systems=tuple(systems))

        price = build("", hull, self.rules).price
        room, total = price.capacity - price.fitted_mass, sum(share for _, share in mix)
        # The small shares first, so that each gets its one mount. What is left goes to the largest.
        wishes = [(kit, max(1, round(room * s / total / self._mass(kit, hull)))) for kit, s in mix]
        wishes += [(kit, _MOST_OF_A_KIND) for kit, _ in reversed(mix) if kit.mass(hull, self.rules)]
        for kit, wanted in wishes:
            had, mass = counts[kit], kit.mass(hull, self.rules)
            fits = (price.capacity - price.fitted_mass + 1e-9) // mass if mass else wanted
            more = int(min(wanted, fits, _MOST_OF_A_KIND - had))
            while more > 0:
                counts[kit] = had + more
                tried = build("", design(), self.rules).price
                if {*tried.faults} <= {*price.faults}:
                    price = tried
                    break
                counts[kit], more = had, more // 2 if more > 4 else more - 1
        built = checked_build("candidate", design(), self.rules)
        return built if built.price.legal and any(map(attacks_ships, built.mounts)) else None

    def _mass(self, kit: Kit, hull: Design) -> float:
        return max(_LIGHTEST, kit.mass(hull, self.rules))

    def _is_on_offer(self, kit: Kit) -> bool:
        mount = mount_of(kit.fitting, self.rules)
        names = {kit.label} | {n for each in kit.times(1) for n in self.rules.labels(each.type)}
        return not (
            does_nothing(mount, self.rules) or mount.role == "magazine" or names & self._barred
        )
