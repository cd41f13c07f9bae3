"""Hull damage, threshold checks and lost systems."""

from ftsim.engine.compiler import kernel
from ftsim.engine.legal import needs_repair
from ftsim.engine.log import note
from ftsim.engine.luck import For, roll
from ftsim.engine.rosters import remove_ship
from ftsim.engine.state import Battle, Ship, System
from ftsim.engine.terms import NEVER, NOBODY, Fate, Happening, Role


@kernel
def take_stock(ship: Ship) -> None:
    """Bring all that depends on a ship's systems up to date."""
    design = ship.design
    jobs = controls = area_controls = screens = drive_hits = ftl = 0
    for system in ship.systems:
        role, working = system.fit.role, system.working
        jobs += needs_repair(system)
        controls += working & (role == Role.FIRE_CONTROL)
        area_controls += working & (role == Role.AREA_FIRE_CONTROL)
        screens += working & (role == Role.SCREEN)
        ftl += working & (role == Role.FTL)
        drive_hits += system.hits * (role == Role.DRIVE)
    ship.repair_jobs, ship.fire_controls, ship.area_fire_controls = jobs, controls, area_controls
    ship.screens, ship.drive_hits, ship.has_ftl = min(screens, design.screens), drive_hits, ftl > 0
    ship.thrust = design.thrusts[ship.drive_hits]
    ship.turn_limit = design.turn_limits[ship.drive_hits]
    state = ship.drive_hits * (design.screens + 1) + ship.screens
    ship.profile = design.profiles[state]
    if design.odds_vary:
        for system in ship.systems:
            if len(system.fit.tables):
                system.odds = system.fit.tables[state]


@kernel
def knock_out(battle: Battle, system: System, for_good: bool) -> None:
    """The caller takes stock afterwards. A drive works, at reduced thrust, until its second hit."""
    system.hits += 1
    system.lasting_hits += for_good
    system.working = system.fit.role == Role.DRIVE and system.hits < 2
    system.ready_on = NEVER
    note(battle, Happening.LOSES, system.owner, system.number, system.hits)
    if system.fit.role == Role.MAGAZINE:
        system.shots = 0
    elif system.fit.role == Role.BAY and system.flight != NOBODY:
        group = battle.flights[system.flight - len(battle.ships)]
        group.size *= group.in_play


@kernel
def check_threshold(battle: Battle, ship: Ship, lost_on: int) -> None:
    """Roll for every working system. The dice are the ship's nth check's, on whichever turn."""
    note(battle, Happening.THRESHOLD, ship.id, 0, lost_on)
    key, check = battle.key ^ ship.key, ship.checks
    ship.checks += 1
    for system in ship.systems:
        fails = roll(key ^ system.fit.key, For.CHECK + check, 6) >= lost_on
        if fails and system.working and system.shots != 0:
            knock_out(battle, system, False)
    if battle.rules.parties_take_checks:
        lost = 0
        for party in range(ship.parties):
            lost += roll(key + party, For.PARTY + check, 6) >= lost_on
        _lose_parties(battle, ship, lost)
    take_stock(ship)


@kernel
def _lose_parties(battle: Battle, ship: Ship, lost: int) -> None:
    if lost:
        ship.parties -= lost
        note(battle, Happening.LOSES_PARTIES, ship.id, 0, lost)


@kernel
def absorb(ship: Ship, on_armour: int, on_hull: int) -> int:
    """Gives the damage that reached the hull."""
    stopped = min(on_armour, ship.armour)
    ship.armour -= stopped
    ship.damage += on_armour - stopped + on_hull
    return on_armour - stopped + on_hull


@kernel
def settle(battle: Battle, ship: Ship, dealt: int, cause: int) -> None:
    """After one attack, which took `dealt` hull boxes: destruction, or a check for each row."""
    design, before = ship.design, ship.damage - dealt
    if dealt == 0 or not ship.in_play:
        return
    note(battle, Happening.DAMAGED, ship.id, dealt, max(0, design.hull - ship.damage))
    if ship.damage >= design.hull:
        ship.destroyed_by = cause
        remove_ship(battle, ship, Fate.DESTROYED)
        return
    for mark in design.crew_marks:
        _lose_parties(battle, ship, int(before < mark <= ship.damage))
    rows = 0
    for row in range(len(design.row_ends) - 1):
        if before < design.row_ends[row] <= ship.damage:
            deepest = design.row_ends[row + 1] > ship.damage
            if deepest or not battle.rules.one_harder_check:
                check_threshold(battle, ship, design.thresholds[row] - rows)
            rows += battle.rules.one_harder_check
