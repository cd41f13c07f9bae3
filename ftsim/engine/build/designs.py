"""A design as the engine's structs: its systems, their odds, and the craft that it launches."""

import hashlib
import math
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import accumulate

from attrs import evolve, frozen

from ftsim.dice.unit import Unit, states_of
from ftsim.engine.build.drives import drives_of
from ftsim.engine.build.tables import Combatant, Tables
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
from ftsim.model.ships.shipyard import Build

_ORDNANCE = Unit()


@lru_cache(maxsize=4096)
def key_of(*names: object) -> int:
    """A key for the dice that depends only on who rolls, so that rule sets share their luck."""
    return int.from_bytes(hashlib.sha256(repr(names).encode()).digest()[:8], signed=True)


@frozen(eq=False)
class Part:
    """One system of a design, as every ship of the design starts with it."""

    name: str
    label: str
    fit: Fit
    odds: OddsTable = ()
    arcs: int = 0
    shots: int = UNLIMITED
    craft: Craft | None = None
    fires_at_ships: bool = False
    defends: bool = False


@frozen
class _Gunnery:
    """What all mounts of one weapon have in common, on ships that fire alike."""

    table: OddsTable
    by_state: tuple[OddsTable, ...]
    in_flight: OddsTable
    """Of the missile or salvo that it launches."""
    reach: float
    cover: float
    flak: bool
    names_a_system: bool
    best_worth: float


class DesignBuilder:
    def __init__(self, setup: Setup, surveying: bool = False) -> None:
        self.setup, self._surveying = setup, surveying
        self._states = {
            force: {b: states_of(b, setup.rules, force.side.tech) for b in force.builds}
            for force in setup.forces
        }
        combatants = [each for pair in self._states.items() for each in _combatants(*pair)]
        self._has_dust = any(piece.kind == DUST for piece in setup.terrain)
        hazards = [(MINE, 1)] * setup.has_mines + [(DUST, 1)] * self._has_dust
        by_build = [states for own in self._states.values() for states in own.values()]
        imagined = [unit for states in by_build for unit in self._unarmoured(states)]
        imagined += [self._veiled(unit) for states in by_build for unit in states if self._has_dust]
        combatants += [Combatant("hazards", [_ORDNANCE], hazards)] * bool(hazards)
        self.tables = Tables(setup.rules, combatants, imagined)
        self._reach = self.tables.armoury.reach
        self.weapon_tallies: dict[tuple[str, str], WeaponTally] = {}
        self.flight_tallies: dict[tuple[str, str], FlightTally] = {}
        """Both by side and label."""
        self.craft_names: dict[Craft, str] = {}
        self._idle = WeaponTally(number=NOBODY, ranges=[])
        self._types = {name: number for number, name in enumerate(setup.rules.weapons, start=1)}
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
        reach = self._reach(name, 1, "ships", _ORDNANCE)
        tally = self._tally(force, name, reach) if force else WeaponTally(number=NOBODY, ranges=[0])
        return Hazard(odds=self.tables.table(name, None, 1, _ORDNANCE), reach=reach, tally=tally)

    def design(self, build: Build, force: Force) -> tuple[Design, list[Part]]:
        design, states = build.design, self._states[force][build]
        firers = tuple(self.tables.firer_of[state] for state in states)
        whole = firers[states[-1].screens]  # no drive hits, and every screen up
        mounts = {
            self._part(mount, at, build, force, firers, whole): mount
            for at, mount in enumerate(build.mounts)
            if mount.role not in ("structure", "repair-party")
        }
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
        profiles = tuple(self.tables.profile_of["ships", state] for state in states)
        veiled = (self.tables.imagined[self._veiled(state)] for state in states)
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
            screens=states[-1].screens,
            profiles=profiles,
            veiled_profiles=tuple(veiled) if self._has_dust else profiles,
            unarmoured=tuple(self.tables.imagined[unit] for unit in self._unarmoured(states)),
            launches=build.launches,
            recoveries=build.recoveries,
            odds_vary=any(part.fit.tables for part in parts),
        )
        return fitted, parts

    def fighters(self, fighter: Fighter, size: int, force: Force) -> Craft:
        firer, guns = _fighter_unit(fighter, force.side.tech), fighter.weapon
        first = fighter.ordnance or guns
        label = f"{fighter.name} fighters"
        craft = Craft(
            kind=Kind.FIGHTERS,
            size=size,
            move=fighter.move,
            turn=0,
            endurance=fighter.endurance,
            reach=max(
                self._reach(weapon, 1, kind, firer)
                for weapon in (first, guns)
                for kind in ("ships", "fighters")
            ),
            profile=self.tables.profile_of["fighters", firer],
            blind_arcs=0,
            type=self._types[guns],
            has_ordnance=fighter.ordnance is not None,
            fresh=self.tables.table(first, guns, 1, firer),
            guns=self.tables.table(guns, guns, 1, firer),
            spent=self.tables.table(None, fighter.spent_weapon or guns, 1, firer),
            tally=self._flight_tally(force, label),
            guns_tally=self._tally(force, guns, self._reach(guns, 1, "ships", firer)),
            ordnance_tally=self._tally(force, first, self._reach(first, 1, "ships", firer)),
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

    def _veiled(self, unit: Unit) -> Unit:
        return evolve(unit, screens=min(unit.screens + 1, self.setup.rules.damage.most_screens))

    def _unarmoured(self, states: list[Unit]) -> list[Unit]:
        return [evolve(unit, armour=0) for unit in states if self._surveying and not unit.screens]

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
                    fit = Fit(role=role, key=key_of(role.word, at), tally=self._idle)
                    fit.is_core = role in CORE_SYSTEMS
                    self._standard_parts[role, at] = Part(role.word, role.word, fit)
                yield self._standard_parts[role, at]

    def _part(
        self,
        mount: Mount,
        at: int,
        build: Build,
        force: Force,
        firers: tuple[Unit, ...],
        whole: Unit,
    ) -> Part:
        if isinstance(mount.rule, Weapon):
            key = (mount.type, mount.class_, firers, whole)
            if not (gunnery := self._gunneries.get(key)):
                gunnery = self._gunneries[key] = self._gunnery(mount, mount.rule, firers, whole)
            return self._weapon(mount, mount.rule, key_of(at), build, force, gunnery)
        role = Role.of(mount.role)
        fit = Fit(role=role, key=key_of(at), tally=self._idle)
        if mount.fighter and mount.size:
            fit.flights = 1
            craft = self.fighters(mount.fighter, mount.size, force)
            return Part(mount.type, mount.label, fit, craft=craft)
        shots = mount.size if role in (Role.MAGAZINE, Role.MINELAYER) else UNLIMITED
        return Part(mount.type, mount.label, fit, shots=shots)

    def _gunnery(
        self, mount: Mount, rule: Weapon, firers: tuple[Unit, ...], whole: Unit
    ) -> _Gunnery:
        name, size, flies = mount.type, mount.class_, rule.flight or rule.salvo
        by_firer = {
            by: self.tables.table(None if flies else name, name, size, by)
            for by in dict.fromkeys(firers)
        }
        first = by_firer[firers[0]]
        varies = any(table is not first for table in by_firer.values())
        return _Gunnery(
            table=first,
            by_state=tuple(by_firer[by] for by in firers) if varies else (),
            in_flight=self.tables.table(name, None, size, whole) if flies else (),
            reach=self._reach(name, size, "ships", whole),
            cover=max(self._reach(name, size, kind, whole) for kind in rule.defences),
            flak=self.tables.armoury.fires_flak(name, size, whole),
            names_a_system=any(
                r.knock_out.entries != ("0",) for r in (rule.damage, rule.second_roll) if r
            ),
            best_worth=self.tables.best_worth(first),
        )

    def _weapon(
        self, mount: Mount, rule: Weapon, key: int, build: Build, force: Force, gunnery: _Gunnery
    ) -> Part:
        name, flies = mount.type, rule.flight or rule.salvo
        reach, cover = gunnery.reach, gunnery.cover
        fit = Fit(
            role=Role.WEAPON,
            key=key,
            type=self._types[name],
            reach=reach,
            best_worth=gunnery.best_worth,
            tables=gunnery.by_state,
            channel={"none": NOBODY, "shared": 0, "own": self._types[name]}[rule.fire_control],
            names_a_system=gunnery.names_a_system,
            covers=Covers.FLAK if gunnery.flak else Covers.of(rule.covers),
            cover_range=cover,
            defence_needs_fire_control=rule.defence_needs_fire_control,
            flights=_most_in_flight(rule),
            uses_magazine=bool(rule.salvo and rule.salvo.magazine),
            tally=self._tally(force, mount.label, reach),
        )
        blind = 0 if rule.fires_aft or build.fires_aft else self._blind_arcs
        return Part(
            name,
            mount.label,
            fit,
            odds=gunnery.table,
            arcs=self._arc_mask(mount.arcs) & ~blind,
            shots=UNLIMITED if fit.uses_magazine else rule.shots or UNLIMITED,
            craft=self._ordnance(mount, rule, fit, force, gunnery.in_flight) if flies else None,
            fires_at_ships=reach > 0 and not flies,
            defends=cover > 0,
        )

    def _ordnance(
        self, mount: Mount, rule: Weapon, fit: Fit, force: Force, table: OddsTable
    ) -> Craft:
        flight, salvo, rules = rule.flight, rule.salvo, self.setup.rules
        blind, vector = flight is not None and not flight.attacks_astern, rules.movement.vector
        craft = Craft(
            kind=Kind.SALVOS if salvo else Kind.MISSILES,
            size=salvo.missiles if salvo else 1,
            move=salvo.reach if salvo else flight.move if flight else 0,
            turn=flight.turn if flight else 0,
            endurance=flight.turns if flight else 1,
            reach=min(fit.reach, vector.salvo_reach) if salvo and vector else fit.reach,
            profile=self.tables.profile_of["salvos" if salvo else "missiles", _ORDNANCE],
            blind_arcs=blind << len(rules.arcs) // 2,
            type=fit.type,
            has_ordnance=False,
            fresh=table,
            guns=table,
            spent=table,
            tally=self._flight_tally(force, mount.label),
            guns_tally=fit.tally,
            ordnance_tally=fit.tally,
        )
        self.craft_names[craft] = "salvo" if salvo else mount.label
        return craft

    def _tally(self, force: Force, label: str, reach: float) -> WeaponTally:
        tallies, key = self.weapon_tallies, (force.name, label)
        if key not in tallies:
            tallies[key] = WeaponTally(number=len(tallies), ranges=[0] * (math.ceil(reach) + 2))
        return tallies[key]

    def _flight_tally(self, force: Force, label: str) -> FlightTally:
        return self.flight_tallies.setdefault((force.name, label), FlightTally(shot_down=[]))


def _repair_order(part: Part) -> int:
    """Core systems, drive, fire controls, screens, weapons as listed, the rest, the FTL drive."""
    role = part.fit.role
    if role == Role.WEAPON:
        return Role.WEAPON if part.fit.reach else Role.IDLE
    return -1 if part.fit.is_core else role if role < Role.WEAPON or role == Role.FTL else Role.IDLE


def _most_in_flight(rule: Weapon) -> int:
    """From one launcher at once."""
    if rule.flight:
        return min(rule.flight.turns, rule.shots or rule.flight.turns)
    return int(rule.salvo is not None)


def _fighter_unit(fighter: Fighter, tech: Tech) -> Unit:
    return Unit(screens=fighter.screens, tech=tech)


def _combatants(force: Force, states: dict[Build, list[Unit]]) -> Iterator[Combatant]:
    """All that the force can fire with, or present as a target."""
    fighters = [fighter for _, fighter in force.fighters]
    for build in force.builds:
        armed = [(m.type, m.class_, m.rule) for m in build.mounts if isinstance(m.rule, Weapon)]
        yield Combatant("ships", states[build], [(name, class_) for name, class_, _ in armed])
        yield from (Combatant("missiles", [_ORDNANCE]) for *_, rule in armed if rule.flight)
        yield from (Combatant("salvos", [_ORDNANCE]) for *_, rule in armed if rule.salvo)
        fighters += (mount.fighter for mount in build.mounts if mount.fighter)
    for fighter in fighters:
        names = (fighter.weapon, fighter.spent_weapon, fighter.ordnance)
        unit = _fighter_unit(fighter, force.side.tech)
        yield Combatant("fighters", [unit], [(name, 1) for name in names if name])
