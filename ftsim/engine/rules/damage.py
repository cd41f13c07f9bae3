"""Hull damage, threshold checks and lost systems."""

from ftsim.engine.native.compiler import either, kernel, subroutine
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.draws import For, roll
from ftsim.engine.referee.legal import flight_of, needs_repair
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import remove_ship
from ftsim.engine.rules.armour import Blow, absorb, face, take
from ftsim.engine.rules.review import review
from ftsim.engine.state import Battle, Ship, System
from ftsim.engine.terms import NEVER, NOBODY, Cause, Fate, Happening, Need, Role, Route


@kernel
def recount(ship: Ship, system: System, was_job: bool, worked: bool, more_hits: int) -> None:
    """Bring a ship's totals up to date with a system that has just changed."""
    role, counts_as = system.fit.role, system.fit.counts_as
    gain = (int(system.working) - int(worked)) * counts_as
    ship.repair_jobs += int(needs_repair(system)) - int(was_job)
    ship.fire_controls += gain * (role == Role.FIRE_CONTROL)
    ship.area_fire_controls += gain * (role == Role.AREA_FIRE_CONTROL)
    ship.generators += gain * (role == Role.SCREEN)
    ship.drive_hits += more_hits * (role == Role.DRIVE)
    ship.has_ftl = either(role == Role.FTL, system.working & (counts_as > 0), ship.has_ftl)


@kernel
def take_stock(ship: Ship) -> None:
    """Bring all that follows from a ship's totals up to date."""
    design = ship.design
    ship.screens = min(ship.generators, design.screens)
    hits = either(ship.out_of_control, 2, ship.drive_hits)
    ship.thrust, ship.turn_limit = design.thrusts[hits], design.turn_limits[hits]
    ship.drive = design.drives[hits]
    ship.profile = design.profiles[ship.drive_hits * (design.screens + 1) + ship.screens]
    if design.odds_vary:
        review(ship)


@kernel
def knock_out(battle: Battle, system: System, for_good: bool) -> None:
    """The caller takes stock afterwards. A drive works, at reduced thrust, until its second hit."""
    was_job, worked = needs_repair(system), system.working
    system.hits += 1
    system.lasting_hits += for_good
    system.working = (system.fit.role == Role.DRIVE) & (system.hits < 2)
    system.ready_on = NEVER
    note(battle, Happening.LOSES, system.owner, system.number, system.hits)
    if system.fit.loses_its_shots:
        system.shots = 0
    if system.fit.role == Role.BAY and system.flight != NOBODY:
        group = flight_of(battle, system.flight)
        group.size *= group.in_play
    recount(battle.ships[system.owner], system, was_job, worked, 1)


@kernel
def restore(battle: Battle, ship: Ship, system: System) -> None:
    was_job, worked = needs_repair(system), system.working
    system.hits -= 1
    system.working, system.ready_on = True, battle.turn + 1
    ship.out_of_control &= system.fit.role != Role.BRIDGE
    recount(ship, system, was_job, worked, -1)
    take_stock(ship)


@deferred(Need.CORE_SYSTEMS, writes=True)
def _start_the_clock(battle: Battle, ship: Ship, system: System) -> None:
    """For a core system that has just been hit. core.py plays out the rest."""
    options, key, dice = (
        battle.rules.options,
        battle.key ^ ship.key ^ system.fit.key,
        For.CORE + ship.checks,
    )
    turns = 0
    if system.fit.role == Role.BRIDGE:
        turns = options.bridge_turns[roll(key, dice, len(options.bridge_turns)) - 1]
        ship.out_of_control, ship.bridge_out_until = True, battle.turn + turns - 1
    elif system.fit.role == Role.LIFE_SUPPORT:
        turns = options.life_support_turns[roll(key, dice, len(options.life_support_turns)) - 1]
        ship.air_lasts_until = battle.turn + turns
    note(battle, Happening.CORE_HIT, ship.id, system.number, turns)


@subroutine
def check_threshold(battle: Battle, ship: Ship, lost_on: int) -> None:
    """Roll for every working system. The dice are the ship's nth check's, on whichever turn."""
    note(battle, Happening.THRESHOLD, ship.id, 0, lost_on)
    key, check = battle.key ^ ship.key, ship.checks
    ship.checks += 1
    failed, failures = battle.workspace.failed, 0
    for system in ship.systems:
        fit = system.fit
        fails = roll(key ^ fit.key, For.CHECK + check, 6) + fit.check_modifier >= lost_on
        failed[failures] = system.number
        failures += fails & system.working & (system.shots != 0)
    for at in range(failures):
        system = ship.systems[failed[at]]
        knock_out(battle, system, False)
        if system.fit.is_core:
            _start_the_clock(battle, ship, system)
    if battle.rules.parties_take_checks:
        lost = 0
        for party in range(ship.parties):
            lost += roll(key + party, For.PARTY + check, 6) >= lost_on
        _lose_parties(battle, ship, lost)
    if failures:
        take_stock(ship)


@kernel
def _lose_parties(battle: Battle, ship: Ship, lost: int) -> None:
    ship.parties -= lost
    if battle.logging and lost:
        note(battle, Happening.LOSES_PARTIES, ship.id, 0, lost)


@kernel
def find_next_mark(ship: Ship) -> None:
    mark = ship.design.hull
    for marks in (ship.design.row_ends, ship.design.crew_marks):
        for at in marks:
            mark = either(at > ship.damage, min(at, mark), mark)
    ship.next_mark = mark


@kernel
def lose_ship(battle: Battle, ship: Ship, fate: Fate, cause: int) -> None:
    ship.destroyed_by = cause
    remove_ship(battle, ship, fate)


@kernel
def number_of(battle: Battle, cause: Cause) -> int:
    """Among the weapons' numbers."""
    return battle.rules.options.first_cause + cause.value


@subroutine
def pass_marks(battle: Battle, ship: Ship, before: int, cause: int) -> None:
    design = ship.design
    if ship.damage >= design.hull:
        lose_ship(battle, ship, Fate.DESTROYED, cause)
        return
    for mark in design.crew_marks:
        _lose_parties(battle, ship, (before < mark) & (mark <= ship.damage))
    done = reached = 0
    for end in design.row_ends:
        done, reached = done + (end <= before), reached + (end <= ship.damage)
    first = max(done, reached - 1) if battle.rules.one_harder_check else done
    for row in range(first, reached):
        lost_on = design.thresholds[row] - (first - done)
        check_threshold(battle, ship, lost_on)
        may_strike = battle.rules.options.striking_colours
        if may_strike and roll(battle.key ^ ship.key, For.COLOURS + row, 6) >= lost_on:
            lose_ship(battle, ship, Fate.STRUCK, cause)
            return
    find_next_mark(ship)


@kernel
def note_damage(battle: Battle, ship: Ship, dealt: int) -> None:
    if battle.logging and dealt and ship.in_play:
        note(battle, Happening.DAMAGED, ship.id, dealt, max(0, ship.design.hull - ship.damage))


@kernel
def settle(battle: Battle, ship: Ship, dealt: int, cause: int) -> None:
    """After one attack, which took `dealt` hull boxes: destruction, or a check for each row."""
    note_damage(battle, ship, dealt)
    if ship.damage >= ship.next_mark and ship.in_play:
        pass_marks(battle, ship, ship.damage - dealt, cause)


@deferred(Need.INTRICACY, writes=True)
def _hurt_in_detail(battle: Battle, ship: Ship, on_armour: int, on_hull: int) -> int:
    face(battle, ship, 0)
    dealt = take(battle, ship, Blow(0, on_armour, 0, on_hull), Route.NONE.value, 0)
    take_stock(ship)
    return dealt


@kernel
def hurt(battle: Battle, ship: Ship, on_armour: int, on_hull: int, cause: int) -> None:
    """Damage that comes from no direction, and so counts as from ahead."""
    if battle.rules.is_intricate:
        dealt = _hurt_in_detail(battle, ship, on_armour, on_hull)
    else:
        dealt = absorb(ship, on_armour, on_hull)
    settle(battle, ship, dealt, cause)


@subroutine
def harm(battle: Battle, ship: Ship, on_armour: int, on_hull: int, cause: int) -> None:
    """Damage that no ship or flight did."""
    note(battle, Happening.HARMED, ship.id, cause, on_armour + on_hull)
    hurt(battle, ship, on_armour, on_hull, cause)
