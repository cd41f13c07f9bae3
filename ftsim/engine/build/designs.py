"""A design as the engine's structs: its systems, their odds, and the craft that it launches."""

import math
from collections.abc import Iterator
from functools import cache
from itertools import accumulate, product

from attrs import frozen

from ftsim.dice.armoury import Arm, arm_of
from ftsim.dice.unit import Unit, unit_of
from ftsim.engine.build.drives import drives_of
from ftsim.engine.build.parts import Part, key_of
from ftsim.engine.build.slants import Slants
from ftsim.engine.build.tables import Combatant, Tables
from ftsim.engine.build.workings import NO_AREA, NO_MOUNTING, NO_WORKINGS, WorkingsBuilder
from ftsim.engine.state import (
    Craft,
    Design,
    Fit,
    FlightTally,
    Hazard,
    OddsTable,
    Options,
    WeaponTally,
)
from ftsim.engine.terms import CORE_SYSTEMS, NOBODY, UNLIMITED, Cause, Covers, Kind, Role
from ftsim.model.rules.rule_set import DUST, MINE
from ftsim.model.rules.weapons import Weapon
from ftsim.model.scenario.setup import Force, Setup
from ftsim.model.scenario.written import Tech
from ftsim.model.ships.mounts import Fighter, Mount
from ftsim.model.ships.shipyard import Build, facts_as_built

_ORDNANCE = Unit()


@frozen
class _Gunnery:
    """What all mounts of one weapon have in common, on ships that fire alike."""

    table: OddsTable
    in_flight: OddsTable
    """Of the missile or salvo that it launches."""
    reach: float
    cover: float
    covers: Covers
    names_a_system: bool
    best_worth: float


class DesignBuilder:
    def __init__(self, setup: Setup, surveying: bool = False) -> None:
        self.setup, rules = setup, setup.rules
        builds = [(force, build) for force in setup.forces for build in force.builds]
        self.workings = {
            pair: WorkingsBuilder(setup, *pair) for pair in builds if setup.is_intricate
        }
        self._states = {pair: self._basic_states(*pair) for pair in builds}
        combatants = [each for force in setup.forces for each in self._combatants(force)]
        combatants += [each for own in self.workings.values() for each in own.combatants()]
        self._has_dust = any(piece.kind == DUST for piece in setup.terrain)
        hazards = [Arm(MINE)] * setup.has_mines + [Arm(DUST)] * self._has_dust
        combatants += [Combatant("", [_ORDNANCE], hazards)] * bool(hazards)
        formulas = setup.formulas if setup.is_intricate else ()
        self.slants = Slants(rules, formulas, self._has_dust, surveying)
        self.tables = Tables(rules, combatants, self.slants)
        self._reach = self.tables.armoury.reach
        self.weapon_tallies: dict[tuple[str, str], WeaponTally] = {}
        self.flight_tallies: dict[tuple[str, str], FlightTally] = {}
        """Both by side and label."""
        self.craft_names: dict[Craft, str] = {}
        self._idle = WeaponTally(number=NOBODY, ranges=[])
        self._types = {name: number for number, name in enumerate(rules.weapons, start=1)}
        self._arc_mask = cache(setup.rules.arc_mask)
        self._blind_arcs = self._arc_mask(setup.rules.fire.blind_arcs)
        self._gunneries: dict[object, _Gunnery] = {}
        self._standard_parts: dict[tuple[Role, int], Part] = {}
        self._no_hazard = Hazard(odds=(), reach=0, tally=self._idle)
        self.dust = self._hazard(DUST, None) if self._has_dust else self._no_hazard

    @property
    def causes(self) -> list[str]:
        """Of harm, by number: each weapon of each side, and then each Cause."""
        return [*(label for _, label in self.weapon_tallies), *(cause.word for cause in Cause)]

    def mines(self, force: Force) -> Hazard:
        return self._hazard(MINE, force) if force.mines or force.mines_aboard else self._no_hazard

    def _hazard(self, name: str, force: Force | None) -> Hazard:
        reach = self._reach(Arm(name), "ships", _ORDNANCE)
        tally = (
            self._tally(force, name, name, reach)
            if force
            else WeaponTally(number=NOBODY, ranges=[0])
        )
        return Hazard(odds=self.tables.table(Arm(name), None, _ORDNANCE), reach=reach, tally=tally)

    def design(self, build: Build, force: Force) -> tuple[Design, list[Part]]:
        design, states = build.design, self._states[force, build]
        whole = self.tables.firer_for(states[build.screens])  # no drive hits, and every screen up
        by_mount = {
            at: self._part(mount, at, build, force, whole)
            for at, mount in enumerate(build.mounts)
            if mount.is_a_system
        }
        mounts = {part: build.mounts[at] for at, part in by_mount.items()}
        parts = sorted([*self._built_in(build), *mounts], key=_repair_order)
        for part, mount in mounts.items():
            if isinstance(mount.rule, Weapon) and mount.rule.salvo:
                wanted = (mount.rule.salvo.magazine, mount.feed)
                feeds = [p for p, other in mounts.items() if (other.type, other.feed) == wanted]
                part.fit.feeds = tuple(map(parts.index, feeds))
        movement = self.setup.rules.movement
        drives, turn_limits = drives_of(build, movement, False), build.turn_limits
        if movement.vector:
            turn_limits = tuple(6 * (drive.rotations > 0) for drive in drives)
        workings, odds_vary = NO_WORKINGS, False
        if builder := self.workings.get((force, build)):
            workings = builder.finish(self.tables, parts, by_mount)
            odds_vary = builder.varies
        fitted = Design(
            mass=design.mass,
            points=build.price.points_with_fighters,
            hull=sum(build.rows),
            station=design.kind == "station",
            merchant=design.kind == "merchant",
            reach=max((part.fit.reach for part in parts if part.fires_at_ships), default=0),
            cover_reach=max(
                (p.fit.cover_range for p in parts if p.fit.covers != Covers.OWN_SHIP), default=0
            ),
            row_ends=tuple(accumulate(build.rows)),
            thresholds=build.thresholds,
            crew_marks=build.crew_marks,
            thrusts=build.thrusts,
            turn_limits=turn_limits,
            advanced_drive=design.advanced_drive,
            drives=drives,
            rolling_drives=drives_of(build, movement, True) if movement.rolling else drives,
            roll_cost=movement.vector.roll_cost if movement.vector else 1,
            screens=build.screens,
            profiles=tuple(self.tables.profile_of["ships", state] for state in states),
            workings=workings,
            holds_steady=build.holds_steady,
            launches=build.launches,
            recoveries=build.recoveries,
            odds_vary=odds_vary,
        )
        return fitted, parts

    def fighters(self, fighter: Fighter, size: int, force: Force) -> Craft:
        firer, guns = _fighter_unit(fighter, force.side.tech), Arm(fighter.weapon)
        first, spent = (
            Arm(name or guns.weapon) for name in (fighter.ordnance, fighter.spent_weapon)
        )
        label = f"{fighter.name} fighters"
        guns_tally, ordnance_tally = (
            self._tally(force, arm.weapon, arm.weapon, self._reach(arm, "ships", firer))
            for arm in (guns, first)
        )
        craft = Craft(
            kind=Kind.FIGHTERS,
            size=size,
            move=fighter.move,
            turn=0,
            endurance=fighter.endurance,
            reach=max(
                self._reach(arm, kind, firer)
                for arm in (first, guns)
                for kind in ("ships", "fighters")
            ),
            profile=self.tables.profile_of["fighters", firer],
            blind_arcs=0,
            type=self._types[guns.weapon],
            has_ordnance=fighter.ordnance is not None,
            has_ace=fighter.ace,
            effort=self.setup.rules.weapons[first.weapon].endurance,
            area=NO_AREA,
            fresh=self.tables.table(first, guns, firer),
            guns=self.tables.table(guns, guns, firer),
            spent=self.tables.table(None, spent, firer),
            tally=self._flight_tally(force, label),
            guns_tally=guns_tally,
            ordnance_tally=ordnance_tally,
        )
        self.craft_names[craft] = label
        return craft

    def close_tallies(self, options: Options) -> None:
        """Size and number the counts by weapon, now that every weapon is known."""
        for tally in self.flight_tallies.values():
            tally.shot_down = [0] * len(self.causes)
        options.first_cause = len(self.weapon_tallies)
        if self._has_dust:
            self.dust.tally.number = options.first_cause + Cause.DUST
        groups = [craft for craft in self.craft_names if craft.kind == Kind.FIGHTERS]
        tallies = {tally for craft in groups for tally in (craft.guns_tally, craft.ordnance_tally)}
        options.fighter_weapons = tuple(sorted(tally.number for tally in tallies))

    def _basic_states(self, force: Force, build: Build) -> list[Unit]:
        """The design after each number of drive hits, with each number of working screens."""
        pairs = product(range(len(build.thrusts)), range(build.screens + 1))
        if builder := self.workings.get((force, build)):
            return [builder.states.unit({"drive-hits": hits, "generators": n}) for hits, n in pairs]
        return [unit_of(build, force.side.tech, *pair) for pair in pairs]

    def _combatants(self, force: Force) -> Iterator[Combatant]:
        """All that the force can fire with, or present as a target."""
        fighters = [fighter for _, fighter in force.fighters]
        for build in force.builds:
            armed = {arm_of(m): m.rule.flies_as for m in build.mounts if isinstance(m.rule, Weapon)}
            yield Combatant("ships", self._states[force, build], [*armed])
            yield from (Combatant(kind, [_ORDNANCE]) for kind in armed.values() if kind)
            fighters += (mount.fighter for mount in build.mounts if mount.fighter)
        for fighter in fighters:
            names = (fighter.weapon, fighter.spent_weapon, fighter.ordnance)
            unit = _fighter_unit(fighter, force.side.tech)
            yield Combatant("fighters", [unit], [Arm(name) for name in names if name])

    def _built_in(self, build: Build) -> Iterator[Part]:
        for role, count in (
            *((role, self.setup.rules.damage.core_systems) for role in CORE_SYSTEMS),
            (Role.DRIVE, bool(build.design.thrust)),
            (Role.FIRE_CONTROL, build.free_fire_controls),
            (Role.SCREEN, build.design.screens),
            (Role.FTL, build.design.has_ftl),
        ):
            for at in range(count):
                if (role, at) not in self._standard_parts:
                    fit = self._fit(role, key_of(role.word, at), {role.word})
                    fit.is_core = role in CORE_SYSTEMS
                    fit.check_modifier = -fit.is_core
                    self._standard_parts[role, at] = Part(role.word, role.word, fit)
                yield self._standard_parts[role, at]

    def _fit(self, role: Role, key: int, labels: set[str]) -> Fit:
        is_frail = not labels.isdisjoint(self.setup.rules.damage.system_hits.systems)
        return Fit(
            role=role, key=key, tally=self._idle, mounting=NO_MOUNTING, takes_system_hits=is_frail
        )

    def _part(self, mount: Mount, at: int, build: Build, force: Force, whole: Unit) -> Part:
        rules, rule, role = self.setup.rules, mount.rule, Role.of(mount.role)
        fit = self._fit(role, key_of(at), {mount.role, *rules.labels(mount.type)})
        fit.loses_its_shots = role == Role.MAGAZINE or rule.lost_for_good
        if rule.check_modifier:
            facts = facts_as_built(build, mount, rules) if rule.check_modifier.names else {}
            fit.check_modifier = rule.check_modifier.whole(facts, -100, 100)
        shots = UNLIMITED if mount.shots is None else mount.shots
        if isinstance(rule, Weapon):
            key = (arm_of(mount), whole)
            if not (gunnery := self._gunneries.get(key)):
                gunnery = self._gunneries[key] = self._gunnery(*key, rule)
            return self._weapon(mount, rule, fit, build, force, gunnery, shots)
        fit.counts_as, fit.lends_within = rule.counts_as, rule.reach
        fit.type = len(rules.weapons) + 1 + [*rules.systems].index(mount.type)
        if mount.fighter and mount.size:
            fit.flights = 1
            craft = self.fighters(mount.fighter, mount.size, force)
            return Part(mount.type, mount.label, fit, craft=craft)
        return Part(mount.type, mount.label, fit, shots=shots)

    def _gunnery(self, arm: Arm, whole: Unit, rule: Weapon) -> _Gunnery:
        table = self.tables.table(None if rule.flies_as else arm, arm, whole)
        covers = Covers.of(rule.covers)
        if not rule.covers_when(self.tables.armoury.facts(arm)):
            covers = Covers.OWN_SHIP
        return _Gunnery(
            table=table,
            in_flight=self.tables.table(arm, None, whole) if rule.flies_as else (),
            reach=self._reach(arm, "ships", whole),
            cover=max(self._reach(arm, kind, whole) for kind in rule.defences),
            covers=Covers.FLAK if self.tables.armoury.fires_flak(arm, whole) else covers,
            names_a_system=any(
                not r.knock_out.says("0") for r in (rule.damage, rule.second_roll) if r
            ),
            best_worth=self.tables.best_worth(table),
        )

    def _weapon(
        self,
        mount: Mount,
        rule: Weapon,
        fit: Fit,
        build: Build,
        force: Force,
        gunnery: _Gunnery,
        shots: int,
    ) -> Part:
        blind = 0 if rule.fires_aft or build.fires_aft else self._blind_arcs
        arcs = self._arc_mask(mount.arcs)
        fit.type = self._types[mount.type]
        fit.reach, fit.best_worth = gunnery.reach, gunnery.best_worth
        fit.channel = {"none": NOBODY, "shared": 0, "own": fit.type}[rule.fire_control]
        fit.names_a_system, fit.is_rationed = gunnery.names_a_system, shots > 0
        fit.covers, fit.cover_range = gunnery.covers, gunnery.cover
        fit.defence_needs_fire_control = rule.defence_needs_fire_control
        fit.defends_in_arcs, fit.spare_arcs = rule.defends_in_arcs, arcs & blind * rule.defends_aft
        fit.is_sidearm, fit.flights = rule.is_sidearm, _most_in_flight(rule)
        fit.uses_magazine = bool(rule.salvo and rule.salvo.magazine)
        fit.tally = self._tally(force, mount.type, mount.label, fit.reach)
        return Part(
            mount.type,
            mount.label,
            fit,
            odds=gunnery.table,
            arcs=arcs & ~blind,
            shots=shots,
            craft=self._ordnance(mount, rule, fit, force, gunnery.in_flight)
            if fit.flights
            else None,
            fires_at_ships=fit.reach > 0 and not fit.flights,
            defends=gunnery.cover > 0,
        )

    def _ordnance(
        self, mount: Mount, rule: Weapon, fit: Fit, force: Force, table: OddsTable
    ) -> Craft:
        flight, salvo, rules = rule.flight, rule.salvo, self.setup.rules
        blind, vector = flight is not None and not flight.attacks_astern, rules.movement.vector
        homes, aimed = not salvo or salvo.homes, salvo.aimed if salvo else ()
        tests = (rule.fires_when, *(each.fires_when for each in rules.modifiers_of(mount.type)))
        craft = Craft(
            kind=Kind.SALVOS if salvo else Kind.MISSILES,
            size=salvo.missiles if salvo else 1,
            move=salvo.reach if salvo else flight.move if flight else 0,
            turn=flight.turn if flight else 0,
            endurance=flight.turns if flight else 1,
            reach=min(fit.reach, vector.salvo_reach) if salvo and vector and homes else fit.reach,
            profile=self.tables.profile_of[str(rule.flies_as), _ORDNANCE],
            blind_arcs=blind << len(rules.arcs) // 2,
            type=fit.type,
            has_ordnance=False,
            locks_on=bool(salvo and not (aimed or rule.blast)),
            homes=homes,
            is_picky=any(tests),
            aimed=aimed,
            area=NO_AREA,
            fresh=table,
            guns=table,
            spent=table,
            tally=self._flight_tally(force, mount.label),
            guns_tally=fit.tally,
            ordnance_tally=fit.tally,
        )
        self.craft_names[craft] = "salvo" if craft.locks_on and craft.size > 1 else mount.label
        return craft

    def _tally(self, force: Force, weapon: str, label: str, reach: float) -> WeaponTally:
        tallies, key = self.weapon_tallies, (force.name, label)
        if key not in tallies:
            ranges = [0] * (math.ceil(reach) + 2)
            tallies[key] = WeaponTally(number=len(tallies), type=self._types[weapon], ranges=ranges)
        return tallies[key]

    def _flight_tally(self, force: Force, label: str) -> FlightTally:
        return self.flight_tallies.setdefault((force.name, label), FlightTally(shot_down=[]))


def _repair_order(part: Part) -> int:
    """Core systems, drive, fire controls, screens, weapons as listed, the rest, the FTL drive."""
    role = part.fit.role
    if role == Role.WEAPON:
        return Role.WEAPON if part.fit.reach and not part.fit.is_sidearm else Role.IDLE
    return -1 if part.fit.is_core else role if role < Role.WEAPON or role == Role.FTL else Role.IDLE


def _most_in_flight(rule: Weapon) -> int:
    """From one launcher at once."""
    if rule.flight:
        return min(rule.flight.turns, rule.shots or rule.flight.turns)
    return int(rule.salvo is not None)


def _fighter_unit(fighter: Fighter, tech: Tech) -> Unit:
    return Unit(screens=fighter.screens, tech=tech, skill=fighter.skill)
