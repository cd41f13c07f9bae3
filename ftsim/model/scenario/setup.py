"""A scenario under a rule set, with every ship built, named and placed."""

from collections.abc import Sequence
from functools import cached_property

from attrs import frozen

from ftsim.model.reading.formula import Formula
from ftsim.model.reading.names import plain, some_of
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import formulas_in
from ftsim.model.rules.gauges import Order
from ftsim.model.rules.rule_set import DUST, MINE, RuleSet
from ftsim.model.rules.weapons import Weapon
from ftsim.model.scenario.filling import DIGITS
from ftsim.model.scenario.starts import Start, spot_of
from ftsim.model.scenario.terrain import Piece
from ftsim.model.scenario.written import Event, Group, Scenario, Side, Squadron
from ftsim.model.ships.intricacy import is_intricate
from ftsim.model.ships.mounts import Fighter, Mount
from ftsim.model.ships.shipyard import Build


@frozen(eq=False)
class PlacedShip:
    name: str
    build: Build
    x: float
    y: float
    squadron: Squadron
    start: Start
    line: int
    """Which of its side's lines it is from. A fleet file is one line."""
    offset: tuple[float, float]
    """Ahead and to starboard of the squadron's point, in spacings."""
    share: float = 1.0
    """Of battles, in which it takes part. Under 1 only for the last of a line, on a budget."""

    @property
    def in_play_by(self) -> float:
        """The first turn whose events are sure to find it there. A jump is made in mid-turn."""
        return self.start.arrives.most + self.squadron.jumps_in

    @property
    def victory_points(self) -> float:
        stated = self.squadron.victory_points
        return self.build.price.points_with_fighters if stated is None else stated


@frozen(eq=False)
class Force:
    name: str
    side: Side
    ships: tuple[PlacedShip, ...]
    fighters: tuple[tuple[Group, Fighter], ...]
    mines: tuple[Piece, ...]
    """Laid before the battle."""

    @cached_property
    def mines_aboard(self) -> int:
        aboard = {b: sum(m.size for m in b.mounts if m.role == "minelayer") for b in self.builds}
        return sum(aboard[ship.build] for ship in self.ships)

    @property
    def points(self) -> int:
        return round(sum(s.share * s.build.price.points_with_fighters for s in self.ships))

    @property
    def size(self) -> float:
        """Its ships in the average battle."""
        return round(sum(ship.share for ship in self.ships), DIGITS)

    @property
    def builds(self) -> list[Build]:
        """Each of its designs, once."""
        return list(dict.fromkeys(ship.build for ship in self.ships))

    @cached_property
    def runners(self) -> frozenset[PlacedShip]:
        """The ships whose exit counts towards the goal."""
        goal = self.side.goal
        return frozenset(self.named(goal.among, goal.place / "among") if goal.among else self.ships)

    def named(self, names: Sequence[str], place: Place) -> list[PlacedShip]:
        """The ships that go by these names, their own or their squadron's."""
        if not names:
            return []
        labels = [(ship.name, ship.squadron.name or ship.build.name) for ship in self.ships]
        known = dict.fromkeys(label for pair in labels for label in pair)
        wanted = {
            plain(place.choose(name, known, "ship", f" on side {self.name}")) for name in names
        }
        return [
            s for s, pair in zip(self.ships, labels, strict=True) if wanted & {*map(plain, pair)}
        ]


@frozen(eq=False)
class Setup:
    scenario: Scenario
    """With every design that it uses written out, so that it needs no other file."""
    rules: RuleSet
    forces: tuple[Force, ...]
    terrain: tuple[Piece, ...]
    files: tuple[str, ...] = ()
    """That it was read from."""
    remarks: tuple[str, ...] = ()
    """On how it was read."""

    def ships_in(self, event: Event) -> tuple[Force, list[PlacedShip]]:
        forces = {force.name: force for force in self.forces}
        force = forces[(event.place / "side").choose(event.side, forces, "side")]
        named = force.named(event.ships, event.place / "ships") if event.ships else force.ships
        return force, list(named)

    def bases_for(self, squadron: Squadron) -> tuple[int, ...]:
        """The pieces of terrain that it may start on. One that moved would leave it behind."""
        pieces = enumerate(self.terrain)
        return tuple(n for n, piece in pieces if piece.kind == squadron.on and piece.is_still)

    @property
    def builds(self) -> list[Build]:
        return [built for force in self.forces for built in force.builds]

    @property
    def mounts(self) -> list[Mount]:
        return [mount for built in self.builds for mount in built.mounts]

    @property
    def has_fighters(self) -> bool:
        return any(f.fighters for f in self.forces) or any(m.fighter for m in self.mounts)

    @property
    def has_missiles(self) -> bool:
        return any(isinstance(m.rule, Weapon) and m.rule.flies_as for m in self.mounts)

    @cached_property
    def weapons(self) -> frozenset[str]:
        """Those whose dice can be rolled, fighters' and hazards' included."""
        fighters = [mount.fighter for mount in self.mounts if mount.fighter]
        fighters += [fighter for force in self.forces for _, fighter in force.fighters]
        names = {name for f in fighters for name in (f.weapon, f.spent_weapon, f.ordnance) if name}
        names |= {MINE} if self.has_mines else set()
        names |= {piece.kind for piece in self.terrain} & {DUST}
        return frozenset(names | {mount.type for mount in self.mounts if mount.role == "weapon"})

    @cached_property
    def is_intricate(self) -> bool:
        """Whether it needs more of the engine than a table by range and target."""
        return is_intricate(self.rules, self.builds, self.weapons)

    @cached_property
    def formulas(self) -> frozenset[Formula]:
        """All that can bear on a shot."""
        return frozenset[Formula]().union(
            *map(self.rules.weapon_formulas.__getitem__, self.weapons)
        )

    @property
    def reads_angles(self) -> bool:
        return self.is_intricate and any(each.names & self.rules.angles for each in self.formulas)

    @property
    def has_areas(self) -> bool:
        """Blasts or strips."""
        return any(
            each.blast or each.strip for each in map(self.rules.weapons.__getitem__, self.weapons)
        )

    @property
    def has_orders(self) -> bool:
        """Beyond the helm's."""
        return any(isinstance(g.rule, Order) for built in self.builds for g in built.gauges)

    @property
    def has_cover(self) -> bool:
        return any(piece.kind != "meteors" for piece in self.terrain)

    @property
    def has_mines(self) -> bool:
        return any(force.mines or force.mines_aboard for force in self.forces)

    @property
    def has_hazards(self) -> bool:
        """Whether anything but an edge can make a move unwise."""
        has_limit = any(force.side.goal.speed_limit for force in self.forces)
        return bool(self.terrain) or self.has_mines or has_limit

    @property
    def has_eventful_moves(self) -> bool:
        """Whether a ship can do or meet anything on its way."""
        movement = self.rules.movement
        jumps_in = any(line.jumps_in for force in self.forces for line in force.side.ships)
        return any((self.terrain, self.has_mines, movement.rolling, movement.jump_danger, jumps_in))

    @property
    def leaves_to_chance(self) -> bool:
        """Whether battles are set out differently, scatter aside."""
        pieces = [*self.terrain, *(mine for force in self.forces for mine in force.mines)]
        starts = [ship.start for force in self.forces for ship in force.ships]
        spots = [spot_of(g.at, g.place) for force in self.forces for g, _ in force.fighters]
        axes = [axis for spot in spots for axis in spot]
        return not all(each.is_fixed for kind in (pieces, starts, axes) for each in kind)

    @property
    def notes(self) -> list[str]:
        """What a reader of the result should know about the forces."""
        notes = [*self.remarks, *self.scenario.notes]
        notes += dict.fromkeys(note for built in self.builds for note in built.notes)
        limit = self.scenario.entry_speed_limit
        for force in self.forces:
            if limit is not None and any(s.start.speed.least > limit for s in force.ships):
                notes.append(f"entry_speed_limit slows ships of {force.name} to {limit}.")
            for key in ("hit", "damage"):
                if getattr(force.side.tech, key) and not any(
                    f"firer.tech_{key}" in formula.names for formula, _ in formulas_in(self.rules)
                ):
                    notes.append(
                        f"sides.{force.name}.tech.{key} does nothing under {self.rules.name}."
                    )
        for event in (event for event in self.scenario.events if event.damage):
            ships = self.ships_in(event)[1]
            if late := [s.name for s in ships if s.in_play_by > event.turn]:
                notes.append(
                    f"The damage on turn {event.turn} misses {some_of(late, 3)} if still to arrive."
                )
        return notes
