"""Fighters and missiles choosing their targets, dogfighting and striking."""

from ftsim.engine.native.compiler import kernel, phase, subroutine
from ftsim.engine.referee.consulting import consult, fault
from ftsim.engine.referee.draws import For, roll
from ftsim.engine.referee.geometry import cover_between, distance
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.log import new_entry, note
from ftsim.engine.referee.odds import strike_odds
from ftsim.engine.referee.rosters import expire, set_flying
from ftsim.engine.referee.sheets import is_enemy_flight, ship_target_fault
from ftsim.engine.rules.areas import resolve_on_ships
from ftsim.engine.rules.damage import knock_out, take_stock
from ftsim.engine.rules.fighters import in_contact, spend_endurance
from ftsim.engine.rules.initiative import initiative
from ftsim.engine.rules.shots import declare_strike, resolve_on_flights
from ftsim.engine.state import Battle, Flight, Line, Ship
from ftsim.engine.terms import NOBODY, Act, Caught, Fault, Happening, Hook, Kind
from ftsim.model.scenario.starts import EPSILON


@kernel
def _strike_fault(battle: Battle, flight: Flight, line: Line) -> Fault:
    if line.act == Act.PRESS_ON:
        return Fault.NONE if battle.rules.options.may_press_on else Fault.NOT_IN_THE_RULES
    if line.act == Act.SNIPE:
        if not flight.has_ace or line.number == NOBODY or line.target >= len(battle.ships):
            return Fault.NOT_READY
    elif line.act != Act.STRIKE:
        return Fault.WRONG_ORDER
    if is_enemy_flight(battle, flight.side, line.target):
        odds = strike_odds(battle.rules, flight, flight_of(battle, line.target))
    else:
        problem = ship_target_fault(battle, flight.side, line.target, line.number)
        if problem != Fault.NONE:
            return problem
        odds = strike_odds(battle.rules, flight, battle.ships[line.target])
    return Fault.NONE if odds.hit else Fault.NO_SHOT


@kernel
def _home(battle: Battle, salvo: Flight) -> None:
    craft, nearest = salvo.craft, salvo.craft.reach + 2 * EPSILON
    if len(craft.aimed):
        quarry = battle.ships[salvo.quarry]
        salvo.x, salvo.y = quarry.x, quarry.y
        salvo.target = quarry.id if quarry.in_play else NOBODY
    else:
        for enemy in salvo.side.enemy.in_play:
            is_nearer = distance(salvo, enemy) < nearest - EPSILON
            if is_nearer and craft.is_picky:
                is_nearer = strike_odds(battle.rules, salvo, enemy).hit > 0
            if is_nearer and not cover_between(battle.rules, salvo, enemy)[0]:
                salvo.target, nearest = enemy.id, distance(salvo, enemy)
    if salvo.target == NOBODY:
        expire(battle, salvo)


@kernel
def _choose_target(battle: Battle, flight: Flight) -> None:
    if flight.craft.kind == Kind.SALVOS:
        if flight.craft.homes:
            _home(battle, flight)
    elif not flight.homing:
        for at in range(consult(battle, Hook.ATTACK, flight)):
            line = flight.command.sheet.lines[at]
            if fault(battle, _strike_fault(battle, flight, line)):
                continue
            if line.act == Act.PRESS_ON:
                flight.presses_on = True
            else:
                flight.target, flight.named = line.target, line.number
                flight.snipes = line.act == Act.SNIPE
    if battle.logging and flight.target != NOBODY:
        new_entry(battle, Happening.TARGETS, flight.id, flight.target)


@phase
def targets_phase(battle: Battle) -> None:
    for flight in battle.flights:
        flight.target = flight.foe = flight.named = NOBODY
        flight.under_fire, flight.fought, flight.presses_on = 0.0, False, False
    winner = initiative(battle)
    for side in (winner.enemy, winner):
        for flight in side.flights:
            if flight.in_play:
                _choose_target(battle, flight)


@kernel
def _engage(battle: Battle, group: Flight, other: Flight) -> None:
    """Groups in contact dogfight, and the one attacked must turn on its attacker."""
    if other.craft.kind != Kind.FIGHTERS or not in_contact(battle, group, other):
        return
    caught = Caught.DOGFIGHT.value
    if other.homing:
        results = battle.rules.caught
        caught = results[roll(battle.luck ^ other.key, For.CAUGHT.value, len(results)) - 1]
    if caught == Caught.ESCAPES:
        group.target = NOBODY
        return
    group.foe = other.id
    if other.foe == NOBODY:
        other.foe = group.id
        if other.presses_on and 0 <= other.target < len(battle.ships):
            note(battle, Happening.PRESSES_ON, other.id, 0, 0)
        else:
            other.target = group.id if caught == Caught.DOGFIGHT else NOBODY


@phase
def dogfights_phase(battle: Battle) -> None:
    """All fire between flights is declared before any is rolled."""
    ships = len(battle.ships)
    winner = initiative(battle)
    for side in (winner, winner.enemy):
        for group in side.flying:
            if group.target >= ships:
                _engage(battle, group, flight_of(battle, group.target))
    for group in battle.flights:
        if group.in_play and group.target >= ships:
            other = flight_of(battle, group.target)
            odds = strike_odds(battle.rules, group, other)
            declare_strike(battle, group, other.id, odds, distance(group, other))
            group.fought = True
    resolve_on_flights(battle)


@kernel
def _presses_home(battle: Battle, group: Flight) -> bool:
    """With morale on, a group with losses must roll its strength or less."""
    rules = battle.rules
    must_roll = rules.morale and group.size < group.craft.size
    if (
        must_roll
        and roll(battle.luck ^ group.key, For.MORALE.value, 6) - group.has_ace > group.size
    ):
        group.failed_morale += 1
        group.homing = 0 < rules.morale_breaks_after <= group.failed_morale
        note(battle, Happening.ABORTS, group.id, 0, group.failed_morale)
        return False
    group.failed_morale = 0
    return True


@subroutine
def _snipe(battle: Battle, group: Flight, target: Ship) -> None:
    """An ace's needle die, in place of his two ordinary ones."""
    system = target.systems[group.named]
    hits = roll(battle.luck ^ group.key, For.ACE.value, 6) == 6 and system.working
    if battle.logging:
        entry = new_entry(battle, Happening.SNIPES, group.id, target.id)
        entry.detail, entry.amount = system.number, hits
    if hits:
        knock_out(battle, system, True)
        take_stock(target)


@kernel
def _strike(battle: Battle, flight: Flight, target: Ship) -> None:
    craft = flight.craft
    if craft.kind == Kind.FIGHTERS and not _presses_home(battle, flight):
        return
    if craft.locks_on:
        on_target = roll(battle.luck ^ flight.key, For.SALVO.value, craft.size)
        hits = max(0, on_target - (craft.size - flight.size))
        craft.tally.expired += flight.size - hits
        craft.tally.missed += flight.size - hits
        flight.size = hits
    if flight.snipes:
        _snipe(battle, flight, target)
    odds = strike_odds(battle.rules, flight, target)
    declare_strike(battle, flight, target.id, odds, distance(flight, target))
    resolve_on_ships(battle, False)
    craft.tally.struck += flight.size
    if craft.kind == Kind.FIGHTERS:
        flight.fought, flight.has_ordnance, flight.odds = True, False, craft.guns
    else:
        set_flying(flight, False)


@phase
def strikes_phase(battle: Battle) -> None:
    for flight in battle.flights:
        attacks_a_ship = flight.in_play and 0 <= flight.target < len(battle.ships)
        if attacks_a_ship and battle.ships[flight.target].in_play:
            _strike(battle, flight, battle.ships[flight.target])
        if not flight.in_play:
            continue
        if flight.craft.kind != Kind.FIGHTERS:
            flight.endurance -= 1
            flight.lost_on = battle.turn if flight.endurance == 0 else 0
        elif flight.fought:
            for _ in range(flight.craft.effort if attacks_a_ship else 1):
                spend_endurance(battle, flight)
        if flight.lost_on == battle.turn:
            is_late = attacks_a_ship and flight.craft.kind != Kind.FIGHTERS
            flight.craft.tally.too_late += flight.size * is_late
            expire(battle, flight)
