"""What a design's state bears on in an intricate battle, as tables for the engine."""

from collections.abc import Callable, Iterable, Iterator
from copy import copy
from functools import cached_property
from typing import Any

from attrs import evolve

from ftsim.dice.armoury import arm_of
from ftsim.dice.gun import table_of
from ftsim.dice.states import Chart, Variable, facts_for, states_of
from ftsim.dice.unit import Unit
from ftsim.engine import state
from ftsim.engine.build.drives import every_drive
from ftsim.engine.build.parts import Part, key_of
from ftsim.engine.build.tables import Combatant, Tables
from ftsim.engine.state import Area, Axis, Figure, Mounting, Workings
from ftsim.engine.terms import BY_SHOTS, BY_THRUST, NOBODY, Deed, Moment, Reading
from ftsim.model.reading.formula import Facts, Formula, Number
from ftsim.model.reading.schema import Between, every_formula, names_read
from ftsim.model.rules.facts import spelt
from ftsim.model.rules.gauges import SHOTS, THRUST, Gauge, Order, Reaction, Remembering
from ftsim.model.rules.weapons import Weapon
from ftsim.model.scenario.setup import Force, Setup
from ftsim.model.ships.gauges import FittedGauge
from ftsim.model.ships.mounts import Mount
from ftsim.model.ships.shipyard import Build, design_facts, radius_of

_YES, _ZERO = Figure(axes=(), values=(1,)), Figure(axes=(), values=(0,))
NO_AREA = Area()
_PLAIN: Any = {"ready": _YES, "table": _ZERO, "order": NOBODY, "area": NO_AREA}
_PLAIN |= dict.fromkeys(("tables", "launched", "barred", "arcs"), ())
NO_MOUNTING = Mounting(system=NOBODY, runs_dry=False, stalls=False, **_PLAIN)
_NONE: Any = dict.fromkeys(("profile", "thrust", "turn_limit", "screens"), _ZERO)
_NONE |= dict.fromkeys(("drives", "rolling_drives", "mountings", "reactions"), ())
_NONE |= dict.fromkeys(("has_effects", "has_orders", "soaks", "lends", "moments"), False)
NO_WORKINGS = Workings(drifts=False, fires_in_detail=False, **_NONE)
_BY_SYSTEMS = {Reading.DRIVE_HITS, Reading.GENERATORS, Reading.FIRE_CONTROLS, Reading.WORKING}
"""These change only when a system is lost or mended."""
_SIZES = Between(0.05, 500)
_THRUST, _SCREENS = Formula.of("ship.thrust"), Formula.of("ship.screens")


class WorkingsBuilder:
    """For one design on one side. `finish` needs the tables that `combatants` go into."""

    def __init__(self, setup: Setup, force: Force, build: Build) -> None:
        rules = setup.rules
        self._rules, self._build = rules, build
        self.states = states_of(build, rules, force.side.tech, setup.scenario.turns, force.builds)
        self._as_target = self.states.chart(setup.formulas, "target")
        self._as_firer: dict[int, Chart] = {}
        alike: dict[object, Chart] = {}
        for at, mount in enumerate(build.mounts):
            if mount.role == "weapon":
                formulas = rules.weapon_formulas[mount.type]
                is_own = mount.rule.remembers or any(SHOTS in each.names for each in formulas)
                if (key := at if is_own else mount.type) not in alike:
                    alike[key] = self.states.chart(formulas, "firer", at)
                self._as_firer[at] = alike[key]
        self._numbers: dict[int, int] = {}
        """By mount, its system's."""
        self.reactions: list[tuple[int | None, Remembering, str, Reaction]] = [
            (at, holder, name, reaction)
            for at, holder in [(None, rules), *enumerate(mount.rule for mount in build.mounts)]
            for name, reaction in holder.reactions.items()
        ]
        self.gauges: list[state.Gauge] = []
        """As every ship of the design starts with them."""
        self.varies = False
        self._readings: set[int] = set()

    def combatants(self) -> Iterator[Combatant]:
        yield Combatant("ships", self._as_target.states)
        for at, chart in self._as_firer.items():
            if chart.variables:
                yield Combatant("", chart.states, [arm_of(self._build.mounts[at])])

    def finish(self, tables: Tables, parts: list[Part], by_mount: dict[int, Part]) -> Workings:
        self._numbers = {at: parts.index(part) for at, part in by_mount.items()}
        build, movement, effects = self._build, self._rules.movement, self.states.effects
        self.gauges = [self._gauge(at, gauge) for at, gauge in enumerate(build.gauges)]
        mountings = [self._mounting(tables, at, part) for at, part in by_mount.items()]
        reactions = [*filter(None, (self._reaction(tables, n) for n in range(len(self.reactions))))]
        has_effects = any(each.thrust or each.turn or each.screens for each in effects)
        turning = [_THRUST, *(f for each in effects if each.turn for f in (each.when, each.turn))]
        workings = Workings(
            profile=self._figure(self._as_target, lambda unit: tables.profile_of["ships", unit]),
            has_effects=has_effects,
            thrust=self._worked_out([_THRUST], None, _THRUST.whole) if has_effects else _ZERO,
            turn_limit=self._worked_out(turning, None, self._turn_limit) if has_effects else _ZERO,
            screens=self._worked_out([_SCREENS], None, _SCREENS.whole) if has_effects else _ZERO,
            drives=every_drive(build, movement, False),
            rolling_drives=every_drive(build, movement, True),
            mountings=tuple(filter(None, mountings)),
            reactions=tuple(reactions),
            moments=sum(m for m in Moment if any(each.moments & m for each in reactions)),
            has_orders=any(each.is_order and not each.is_for_firing for each in self.gauges),
            soaks=any(each.soaks for each in self.gauges),
            lends=any(part.fit.lends_within for part in parts),
            drifts=bool(self.gauges or reactions or self._readings - _BY_SYSTEMS),
            fires_in_detail=bool(self.gauges or reactions or any(mountings)),
        )
        read = {each.reading for each in self._as_target.variables} - {"drive-hits", "generators"}
        self.varies = bool(read or has_effects or self.gauges or workings.mountings or reactions)
        return workings

    def gauges_for(self, ship_id: int) -> list[state.Gauge]:
        gauges = [*map(copy, self.gauges)]
        for gauge in gauges:
            gauge.owner = ship_id
        return gauges

    def _figure(self, chart: Chart, value: Callable[[Unit], int]) -> Figure:
        """Without the axes that make no difference to it, since each costs time in play."""
        values, axes = tuple(map(value, chart.states)), []
        for variable, offsets in zip(chart.variables, chart.offsets, strict=True):
            _, stride, *more = sorted({*offsets})
            if any(
                v != values[at - at // stride % (2 + len(more)) * stride]
                for at, v in enumerate(values)
            ):
                axes.append(self._axis(variable, offsets))
        self._readings |= {axis.reading for axis in axes}
        return Figure(axes=tuple(axes), values=values if axes else values[:1])

    def _worked_out(
        self, formulas: Iterable[Formula], mount: int | None, value: Callable[[Facts], int]
    ) -> Figure:
        """`value` is given all that the formulas read."""
        formulas, rules = [*formulas], self._rules
        own = {"class": 1} if mount is None else self._build.mounts[mount].facts(rules)
        return self._figure(
            self.states.chart(formulas, "ship", mount),
            lambda unit: value(facts_for(unit, rules, *formulas) | own | rules.switch_facts),
        )

    def _axis(self, variable: Variable, offsets: tuple[int, ...]) -> Axis:
        reading, members, rules = Reading.of(variable.reading), variable.members, self._rules
        if reading in (Reading.WORKING, Reading.SHOTS):
            members = tuple(self._numbers[at] for at in members)
        elif reading == Reading.NEARBY:
            types = enumerate(rules.systems, start=len(rules.weapons) + 1)
            members = tuple(
                n for n, name in types if variable.fact in map(spelt, rules.labels(name))
            )
        return Axis(reading=reading, members=members, offsets=offsets)

    @cached_property
    def _design_facts(self) -> dict[str, Number]:
        return design_facts(self._build.design, self._rules)

    def _turn_limit(self, facts: Facts) -> int:
        rules, thrust = self._rules, int(facts["ship.thrust"])
        limit = rules.movement.turn.whole(self._design_facts | {"thrust": thrust})
        for effect in self.states.effects:
            if effect.turn and effect.when(facts):
                limit = effect.turn.whole(facts)
        return max(0, min(thrust, limit))

    def _number_of(self, name: str, mount: int | None) -> int:
        """A mount's own gauge, or else the ship's."""
        found = [
            at
            for at, g in enumerate(self._build.gauges)
            if g.name == name and g.mount in (mount, None)
        ]
        return {THRUST: BY_THRUST, SHOTS: BY_SHOTS}.get(name) or found[-1]

    def _gauge(self, number: int, gauge: FittedGauge) -> state.Gauge:
        rule, rules = gauge.rule, self._rules
        order = rule if isinstance(rule, Order) else None
        soaked = {*rule.soaks} if isinstance(rule, Gauge) else set()
        by_type = [bool(soaked & rules.labels(name)) for name in rules.weapons]
        feeds = any(
            reaction.add and spelt(gauge.name) in names_read(reaction)
            for *_, reaction in self.reactions
        )
        return state.Gauge(
            name=key_of(gauge.name),
            number=number,
            owner=NOBODY,
            system=NOBODY if gauge.mount is None else self._numbers[gauge.mount],
            value=gauge.start,
            least=gauge.least,
            most=gauge.most,
            is_order=order is not None,
            is_for_firing=order is not None and order.at == "firing",
            lasts=order is not None and order.lasts,
            is_investment=feeds or any(min(amounts) < 0 for amounts in gauge.costs.values()),
            allowed=self._worked_out([order.when], gauge.mount, lambda f: bool(order.when(f)))
            if order
            else _YES,
            costs=tuple(
                state.Cost(payer=self._number_of(payer, gauge.mount), amounts=amounts)
                for payer, amounts in gauge.costs.items()
            ),
            soaks=("all" in soaked, *by_type) if soaked else (),
            arcs=rules.arc_mask(rule.arcs) if isinstance(rule, Gauge) and rule.arcs else -1,
            worth=float(bool(soaked)),
        )

    def _reaction(self, tables: Tables, number: int) -> state.Reaction | None:
        """None if its test can never hold."""
        mount, holder, name, rule = self.reactions[number]
        [(deed, amount)] = rule.deeds.items()
        places: dict[object, int] = {}

        def place(facts: Facts) -> int:
            if not rule.when(facts):
                return NOBODY
            return places.setdefault(table_of(amount, rule.armour, facts), len(places))

        table, gauge = (
            self._worked_out(every_formula(evolve(rule, radius=None)), mount, place),
            NOBODY,
        )
        if not places:
            return None
        rolls: Any = [*places]
        if deed in ("add", "take", "set"):
            gauge = self._number_of(holder.gauge_of(rule), mount)
            if deed == "add" and {"turn-start", "turn-end"} & {*rule.at}:
                self.gauges[gauge].regain += max(float(each.mean) for each in rolls)
        return state.Reaction(
            moments=sum(map(Moment.of, {*rule.at})),
            system=NOBODY if mount is None else self._numbers[mount],
            even_if_lost=rule.even_if_lost,
            deed=Deed.of(deed),
            gauge=gauge,
            number=number,
            radius=radius_of(rule, self._build, mount, self._rules),
            table=table,
            odds=tuple(map(tables.shelf.odds, rolls)),
            key=key_of(mount, name),
        )

    def _mounting(self, tables: Tables, at: int, part: Part) -> Mounting | None:
        """None if the system is always as it is."""
        mount, fit = self._build.mounts[at], part.fit
        rule, labels = mount.rule, self._rules.labels(mount.type)
        bars = [each.when for each in self.states.effects if labels.intersection(each.silences)]
        needs = [rule.ready_when] if isinstance(rule, Weapon) and rule.ready_when else []
        if not (bars or isinstance(rule, Weapon)):
            return None
        orders = (
            g.number for g in self.gauges if g.system == self._numbers[at] and g.is_for_firing
        )
        mounting = Mounting(system=self._numbers[at], runs_dry=False, stalls=False, **_PLAIN)
        mounting.order = next(orders, NOBODY)
        if bars or needs:
            mounting.ready = self._worked_out(
                [*bars, *needs],
                at,
                lambda f: all(t(f) for t in needs) and not any(t(f) for t in bars),
            )
        if isinstance(rule, Weapon):
            self._arm(mounting, tables, at, part, rule)
        is_fixed = mounting.ready.values == (1,) and not mounting.table.axes and not mounting.arcs
        is_aimed = part.craft is not None and bool(part.craft.aimed)
        if is_fixed and mounting.order == NOBODY and mounting.area is NO_AREA and not is_aimed:
            return None
        fit.mounting = mounting
        return mounting

    def _arm(self, mounting: Mounting, tables: Tables, at: int, part: Part, rule: Weapon) -> None:
        mount, chart, fit = self._build.mounts[at], self._as_firer[at], part.fit
        arm, places = arm_of(mount), dict[tuple[int, int], int]()
        own, launched = [], []

        def place(unit: Unit) -> int:
            table = tables.table(None if part.craft else arm, arm, unit)
            in_flight = tables.table(arm, None, unit) if part.craft else table
            if (key := (id(table), id(in_flight))) not in places:
                own.append(table)
                launched.append(in_flight)
            return places.setdefault(key, len(places))

        mounting.table, mounting.barred = self._figure(chart, place), tables.blank
        mounting.tables, mounting.launched = tuple(own), tuple(launched) * bool(part.craft)
        fit.best_worth = max(map(tables.best_worth, own))
        if rule.blast or rule.strip:
            mounting.area = self._area(tables, mount, rule, chart.states[-1])
            if part.craft:
                part.craft.area, part.craft.size = mounting.area, mounting.area.strength
        if mount.turret:
            mounting.arcs = self._turret_arcs(mount, rule)
        stalling = names_read(*(each for each in self.states.effects if each.thrust))
        mounting.stalls = any(f"ship.{spelt(name)}" in stalling for name in rule.gauges)
        if mounting.order != NOBODY:
            fit.is_rationed = False
            self._value_payers(mounting, max(map(tables.best_worth, launched)))

    def _value_payers(self, mounting: Mounting, best: float) -> None:
        """A gauge is worth what it buys on a weapon's best shot."""
        order, refilled = self.gauges[mounting.order], set()
        for mount, holder, _, reaction in self.reactions:
            if reaction.add or reaction.set:
                refilled.add(self._number_of(holder.gauge_of(reaction), mount))
        refilled |= {c.payer for g in self.gauges for c in g.costs if min(c.amounts) < 0}
        for cost in order.costs:
            if cost.payer >= 0 and cost.amounts[-1] > 0:
                payer = self.gauges[cost.payer]
                payer.worth = max(payer.worth, best / cost.amounts[-1])
        is_free = order.allowed.values == (1,)
        mounting.runs_dry = is_free and refilled.isdisjoint(cost.payer for cost in order.costs)

    def _area(self, tables: Tables, mount: Mount, rule: Weapon, firer: Unit) -> Area:
        arm = arm_of(mount)
        facts, shape = tables.armoury.facts(arm), rule.blast or rule.strip
        assert shape is not None
        area = Area(is_strip=rule.blast is None, spares_friends=shape.spares_friends)
        area.at_flights = tables.splash(arm, firer) if shape.hits_flights else ()
        size = rule.blast.radius if rule.blast else rule.strip.width if rule.strip else None
        assert size is not None
        _SIZES.check(size(facts), size.place)
        area.radius = float(size(facts)) / 2
        if rule.blast:
            area.radius = float(rule.blast_radius(facts, self._rules.movement.most_placed_blast))
            area.strength, area.fades = rule.blast.strength.whole(facts, 1, 100), rule.blast.fades
        return area

    def _turret_arcs(self, mount: Mount, rule: Weapon) -> tuple[Figure, ...]:
        """The turret's first order counts clockwise through its arcs. With none, they all bear."""
        rules, mounts = self._rules, self._build.mounts
        [at] = (n for n, m in enumerate(mounts) if m.role == "turret" and m.turret == mount.turret)
        blind = () if rule.fires_aft or self._build.fires_aft else rules.fire.blind_arcs
        order = next((g for g in self.gauges if g.is_order and g.system == self._numbers[at]), None)
        arcs = mounts[at].arcs
        choices = [(arcs[(n - 1) % len(arcs)],) for n in range(order.most + 1)] if order else [arcs]
        numbers = tuple(range(len(choices)))
        axes = (
            (Axis(reading=Reading.OWN, members=(order.number,), offsets=numbers),) if order else ()
        )
        mirror = dict(zip(rules.arcs, (rules.arcs[0], *reversed(rules.arcs[1:])), strict=True))
        upright = [tuple(arc for arc in each if arc not in blind) for each in choices]
        inverted = [tuple(map(mirror.__getitem__, each)) for each in upright]
        return tuple(
            Figure(axes=axes, values=tuple(map(rules.arc_mask, way))) for way in (upright, inverted)
        )
