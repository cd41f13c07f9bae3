"""A Setup as the engine's structs, ready for its first turn."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence, Sized
from typing import Any

from attrs import frozen

from ftsim.engine import state
from ftsim.engine.build.designs import DesignBuilder
from ftsim.engine.build.goals import goal_of, weights_of
from ftsim.engine.build.layout import course_step, layout_of, most_speed
from ftsim.engine.build.parts import Part, key_of
from ftsim.engine.build.rules import rules_of
from ftsim.engine.state import Battle, Craft, Flight, Record, Ship, ShipTally, Side, System, View
from ftsim.engine.terms import NEVER, NOBODY, Fate, Hook, Moment, Role
from ftsim.model.scenario.setup import Force, PlacedShip, Setup
from ftsim.model.scenario.starts import spot_of
from ftsim.model.scenario.written import Event, Squadron
from ftsim.model.scenario.written import Side as WrittenSide
from ftsim.model.ships.shipyard import Build

NOTES, NOTES_ON_A_SHIP = 48, 24
_LATER: Any = None
"""For the fields of structs that point at each other."""
_NONE: list[Any] = []
_NO_RECORD = Record(plates=_NONE, struck=_NONE, watches=_NONE)
_WATCHED = sum(
    (Moment.THRESHOLD, Moment.FAILED_CHECK, Moment.KNOCKED_OUT, Moment.REPAIR, Moment.DESTROYED)
)


@frozen
class Command:
    """A doctrine with its parameters, ready to be called."""

    doctrine: Any
    """Whatever its owner knows it by."""
    hooks: tuple[int, ...]
    parameters: tuple[tuple[int, float], ...]
    keeps_notes: bool


type Mix = Sequence[tuple[Command, float]]
"""Each command with the chance of it or an earlier one, so that the last has 1."""
type Commission = Callable[[WrittenSide, Squadron | Event | None], Mix]
"""Gives the commands of a side, or of a squadron or event on that side."""


class BattleBuilder:
    def __init__(
        self, setup: Setup, commission: Commission, logging: bool, surveying: bool = False
    ) -> None:
        self.setup, self._commission, self._surveying = setup, commission, surveying
        self.design_builder = DesignBuilder(setup, surveying)
        self.names: list[str] = [ship.name for force in setup.forces for ship in force.ships]
        """Of ships and then flights, by id."""
        self.parts: list[list[Part]] = []
        self.ids: dict[PlacedShip, int] = {
            ship: at for at, ship in enumerate(s for force in setup.forces for s in force.ships)
        }
        self.commands: dict[View, Command] = {}
        self._ships: list[Ship] = []
        self._flights: list[Flight] = []
        self._mines: list[state.Mine] = []
        self._weights: dict[PlacedShip, float] = {}
        self._numbered: Counter[tuple[int, str]] = Counter()
        table = setup.scenario.table
        self._table = state.Table(
            bounded=bool(table),
            width=table.width if table else 0,
            height=table.height if table else 0,
        )
        self._has_flights = setup.has_fighters or setup.has_missiles
        self._rules = rules_of(setup, self.design_builder)
        self.sides = [self._side(number, force) for number, force in enumerate(setup.forces)]
        self.event_views = [self._event_views(event) for event in setup.scenario.events]
        self.design_builder.close_tallies(self._rules.options)
        self._link()
        self.battle = Battle(
            turns=setup.scenario.turns,
            logging=logging,
            surveying=surveying,
            rules=self._rules,
            table=self._table,
            layout=layout_of(setup, self.ids, self.sides),
            mines=self._mines,
            workspace=self._desk(logging),
            sides=self.sides,
            ships=self._ships,
            flights=self._flights,
            asked=self.sides[0].views[0],
        )

    def _side(self, number: int, force: Force) -> Side:
        squadrons = {id(placed.squadron): placed.squadron for placed in force.ships}.values()
        mixes = {id(each): self._commission(force.side, each) for each in squadrons}
        events = [e for e in self.setup.scenario.events if e.doctrine]
        others = [e for e in events if self.setup.ships_in(e)[0] is force]
        later = [self._commission(force.side, e) for e in (*others, *[None] * bool(force.fighters))]
        enemy, mines = self.setup.forces[1 - number], range(len(force.mines) + force.mines_aboard)
        laid = [
            state.Mine(id=len(self._mines) + at, key=key_of(number, "mines", at)) for at in mines
        ]
        self._mines += laid
        self._weights |= weights_of(force, enemy)
        side = Side(
            ways=tuple(sorted({up_to for mix in (*mixes.values(), *later) for _, up_to in mix})),
            number=number,
            enemy=_LATER,
            goal=goal_of(self.setup, force, enemy, self.ids),
            ships=[],
            in_play=[],
            flying=[],
            flights=[],
            points=sum(ship.build.price.points_with_fighters for ship in force.ships),
            mass=sum(ship.build.design.mass for ship in force.ships),
            mines=list(laid),
            all_mines=laid,
            mine=self.design_builder.mines(force),
            to_come=len(force.ships),
            runners=len(force.runners),
            views=[],
            extras=tuple(self.ids[ship] for ship in force.ships if ship.share < 1),
            extra_shares=tuple(ship.share for ship in force.ships if ship.share < 1),
            survey=state.SideSurvey(
                firepower=[0.0] * (self.setup.scenario.turns + 1) * self._surveying
            ),
            firing_order=[],
        )
        designs = {build: self.design_builder.design(build, force) for build in force.builds}
        views = {key: self._views(side, mix) for key, mix in mixes.items()}
        for placed in force.ships:
            self._ship(placed, side, views[id(placed.squadron)], *designs[placed.build])
        for at, (group, fighter) in enumerate(force.fighters):
            craft = self.design_builder.fighters(fighter, fighter.group, force)
            own = self._views(side, self._commission(force.side, None))
            flight = self._flight(craft, side, own[0], key_of(number, "group", at), NOBODY, NOBODY)
            flight.commands = own
            flight.x, flight.y = (each.middle for each in spot_of(group.at, group.place))
            flight.in_play, flight.endurance = True, flight.endurance - group.endurance_spent
            flight.size = group.size or flight.size
        side.in_play += side.ships
        side.firing_order += side.ships
        side.flying += side.flights
        return side

    def _views(self, side: Side, mix: Mix) -> list[View]:
        """By the side's way."""
        commands = (next(each for each, up_to in mix if up_to >= way) for way in side.ways)
        views = [self._view(side, command) for command in commands]
        for view in views:
            view.flies_in = tuple(
                int(flies or own is view) for flies, own in zip(view.flies_in, views, strict=True)
            )
        return views

    def _view(self, side: Side, command: Command) -> View:
        """Ships under the same command share a view, and so their notes."""
        for view in side.views:
            if self.commands[view] == command:
                return view
        view = View(
            turns=self.setup.scenario.turns,
            friends=side.in_play,
            enemies=_LATER,
            rules=self._rules,
            sheet=state.Sheet(lines=[]),
            doctrine=_doctrine(command),
            side=side,
            goal=side.goal,
            table=self._table,
            terrain=self._rules.terrain,
            ships=self._ships,
            flights=self._flights,
            friendly_flights=side.flying,
            enemy_flights=_LATER,
            flies_in=(0,) * len(side.ways),
        )
        if self._has_flights:
            view.expected = [[0.0] * 3 for _ in self.ids]
        if command.keeps_notes:
            view.notes = [0.0] * NOTES
            view.notes_on = [[0.0] * NOTES_ON_A_SHIP for _ in self.ids]
        self.commands[view] = command
        side.ranks_ships |= bool(command.hooks[Hook.URGENCY])
        side.views.append(view)
        return view

    def _event_views(self, event: Event) -> list[int]:
        if event.doctrine is None:
            return []
        force, _ = self.setup.ships_in(event)
        side = self.sides[self.setup.forces.index(force)]
        return [*map(side.views.index, self._views(side, self._commission(force.side, event)))]

    def _ship(
        self,
        placed: PlacedShip,
        side: Side,
        views: list[View],
        design: state.Design,
        parts: list[Part],
    ) -> None:
        squadron, build, ship_id = placed.squadron, placed.build, self.ids[placed]
        key = key_of(side.number, len(side.ships))
        systems = {
            System(fit=p.fit, odds=p.odds, owner=ship_id, number=at, arcs=p.arcs, shots=p.shots): p
            for at, p in enumerate(parts)
        }
        for name in squadron.lost:
            _lose(next(s for s, part in systems.items() if part.name == name and s.working))
        for system, part in systems.items():
            for slot in range(part.fit.flights if part.craft else 0):
                assert part.craft is not None
                flight_key = key ^ key_of(part.fit.key, slot)
                flight = self._flight(
                    part.craft, side, views[0], flight_key, ship_id, system.number
                )
                flight.size *= system.working
                system.flight = flight.id - slot
        start, is_vector = placed.start, self.setup.rules.movement.vector is not None
        course = start.entries[0].course.least
        course_x, course_y = course_step(course) if is_vector else (0, 0)
        builder = self.design_builder.workings.get((self.setup.forces[side.number], build))
        ship = Ship(
            id=ship_id,
            x=placed.x,
            y=placed.y,
            course=int(course + 0.5) % 12 or 12,
            facing=int((start.facing.least if start.facing else course) + 0.5) % 12 or 12,
            course_x=course_x,
            course_y=course_y,
            is_vector=is_vector,
            short_first_leg=self.setup.rules.movement.short_first_leg,
            speed=min(most_speed(self.setup), int(start.speed.least)),
            drive=design.drives[0],
            goal_weight=self._weights[placed],
            victory_points=placed.victory_points,
            arrives=int(start.arrives.least),
            jumps_in=squadron.jumps_in,
            damage=squadron.damage,
            armour=build.armour_boxes,
            parties=build.parties - sum(mark <= squadron.damage for mark in build.crew_marks),
            fate=Fate.NOT_ARRIVED,
            side=side,
            design=design,
            command=views[0],
            commands=views,
            key=key,
            is_runner=placed in self.setup.forces[side.number].runners,
            scatter=squadron.scatter,
            tally=ShipTally(fates=[0] * len(Fate), destroyed_by=[]),
            systems=list(systems),
            gauges=builder.gauges_for(ship_id) if builder else _NONE,
            record=self._record(build, design, systems) if builder else _NO_RECORD,
            weapons=[system for system, part in systems.items() if part.fires_at_ships],
            defences=[system for system, part in systems.items() if part.defends],
            launchers=[s for s, p in systems.items() if p.craft and p.fit.role == Role.WEAPON],
            bays=[s for s, p in systems.items() if p.craft and p.fit.role == Role.BAY],
        )
        self.parts.append(parts)
        self._ships.append(ship)
        side.ships.append(ship)

    def _record(self, build: Build, design: state.Design, systems: Iterable[System]) -> Record:
        mask = self.setup.rules.arc_mask
        plates = [
            state.Plate(arcs=mask(each.arcs), boxes=each.boxes, regenerating=each.regenerating)
            for each in build.plates
        ]
        is_watched = design.workings.moments & _WATCHED
        watches = [state.Watch(hits=s.hits, shots=s.shots) for s in systems if is_watched]
        return Record(plates=plates, struck=[*plates], watches=watches)

    def _flight(
        self, craft: Craft, side: Side, view: View, key: int, carrier: int, bay: int
    ) -> Flight:
        flight = Flight(
            id=len(self.names),
            size=craft.size,
            profile=craft.profile,
            has_ace=craft.has_ace,
            craft=craft,
            odds=craft.fresh,
            side=side,
            endurance=craft.endurance,
            carrier=carrier,
            bay=bay,
            has_ordnance=craft.has_ordnance,
            key=key,
            command=view,
            commands=[],
        )
        label = self.design_builder.craft_names[craft]
        self._numbered[side.number, label] += 1
        self.names.append(f"{label} {self._numbered[side.number, label]}")
        self._flights.append(flight)
        side.flights.append(flight)
        return flight

    def _link(self) -> None:
        for side, enemy in (self.sides, self.sides[::-1]):
            side.enemy = enemy
            # One line more than any legal orders need, so that the engine names the fault.
            lines = 1 + max((_most_orders(ship) for ship in side.ships), default=1)
            lines += self.setup.rules.fighters.may_press_on
            for view in side.views:
                view.enemies, view.enemy_flights = enemy.in_play, enemy.flying
                view.threats = list(enemy.flights)
                view.sheet.lines = [state.Line() for _ in range(lines)]
            for ship in side.ships:
                ship.tally.destroyed_by = [0] * len(self.design_builder.causes)

    def _desk(self, logging: bool) -> state.Workspace:
        systems = sum(len(ship.systems) for ship in self._ships)
        no_shot, tally = self._rules.no_shot, state.WeaponTally(number=NOBODY, ranges=[])
        guns = sum(bool(system.odds) for ship in self._ships for system in ship.systems)
        shots = [
            state.Shot(odds=no_shot, tally=tally) for _ in range(guns + len(self._flights) + 3)
        ]
        hulls = sum(2 * len(ship.design.row_ends) + ship.parties + 4 for ship in self._ships)
        entries = 8 * systems + 50 * len(self._flights) + hulls
        is_eventful, ships = self.setup.has_eventful_moves, range(len(self._ships))
        if is_eventful and logging:
            # Each blast of a jump that is logged costs a ship two boxes or more.
            entries += sum(ship.design.hull + 6 for ship in self._ships)
            entries += 3 * len(ships) * (len(self.setup.terrain) + len(self._mines))
        if self.setup.is_intricate and logging:
            entries += self._intricate_entries()
        return state.Workspace(
            scrap=state.Entry(),
            wakes=[state.Wake() for _ in ships if is_eventful],
            line_up=[*ships] if self.setup.rules.fire.order == "random" else [],
            shots=shots,
            failed=[0] * (1 + max((len(ship.systems) for ship in self._ships), default=0)),
            log=[state.Entry() for _ in range(entries * logging)],
        )

    def _intricate_entries(self) -> int:
        """The most that one phase can add to the log."""
        ships, reactions = (
            self._ships,
            [r for s in self._ships for r in s.design.workings.reactions],
        )
        areas = sum(bool(m.area.radius) for s in ships for m in s.design.workings.mountings)
        areas += sum(bool(each.radius) for each in reactions)
        busiest = max(1 + len(s.design.workings.reactions) + len(s.gauges) for s in ships)
        shots = sum(len(ship.systems) for ship in ships) + len(self._flights)
        victims = areas * (len(ships) + len(self._flights))
        soaked = sum(gauge.most for ship in ships for gauge in ship.gauges if gauge.soaks)
        return 3 * (shots * busiest + victims) + soaked + 1000 * bool(reactions)


def _doctrine(command: Command) -> state.Doctrine:
    slots = 1 << (2 * len(command.parameters)).bit_length()
    keys, values = [NOBODY] * slots, [0.0] * slots
    for key, value in command.parameters:
        at = key % slots
        while keys[at] != NOBODY:
            at = (at + 1) % slots
        keys[at], values[at] = key, value
    return state.Doctrine(hooks=command.hooks, keys=tuple(keys), values=tuple(values))


def _most_orders(ship: Ship) -> int:
    layers = [system for system in ship.systems if system.fit.role == Role.MINELAYER]
    lists: tuple[Sized, ...] = (
        ship.weapons,
        ship.defences,
        ship.launchers,
        ship.bays,
        ship.gauges,
        layers,
    )
    return max(*map(len, lists), min(ship.parties, len(ship.systems)), 1) + bool(ship.bays)


def _lose(system: System) -> None:
    system.hits += 1
    system.working = system.fit.role == Role.DRIVE and system.hits < 2
    if system.fit.loses_its_shots and system.fit.role != Role.MAGAZINE:
        system.shots = 0  # a magazine that starts knocked out still has its loads
    system.ready_on = NEVER
