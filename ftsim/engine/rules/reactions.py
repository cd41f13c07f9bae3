"""What a rule file has happen at its moments, and the checks that wait for a phase to end."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.native.deferred import deferred
from ftsim.engine.referee.draws import For, derive, roll
from ftsim.engine.referee.figures import AS_IT_IS, look_up
from ftsim.engine.referee.geometry import POINTS_OFF, angle_of, is_within, pose_of, turn_between
from ftsim.engine.referee.log import new_entry, note
from ftsim.engine.referee.odds import draw_result
from ftsim.engine.rules.armour import Blow, face, regenerate, take
from ftsim.engine.rules.damage import (
    check_threshold,
    find_next_mark,
    knock_out,
    lose_ship,
    note_damage,
    number_of,
    pass_marks,
    take_stock,
)
from ftsim.engine.rules.review import review
from ftsim.engine.state import Battle, Gauge, Reaction, Result, Ship
from ftsim.engine.terms import NOBODY, Cause, Deed, Fate, Happening, Moment, Need, Route

_MOST_SYSTEM_HITS = 1000
_MOST_DRAWS = 200
"""In a turn, after which a check that calls for another check no longer does."""


@deferred(Need.INTRICACY, writes=True)
def conclude(battle: Battle, ship: Ship, dealt: int, cause: int) -> None:
    """As `settle`, but the threshold checks are left for `follow_up`."""
    record = ship.record
    note_damage(battle, ship, dealt)
    record.unchecked, record.cause, record.has_news = record.unchecked + dealt, cause, True
    if ship.damage >= ship.design.hull and ship.in_play:
        lose_ship(battle, ship, Fate.DESTROYED, cause)


@kernel
def set_gauge(battle: Battle, gauge: Gauge, value: int) -> None:
    before, gauge.value = gauge.value, max(0, min(gauge.most, value))
    if battle.logging and gauge.value != before:
        entry = new_entry(battle, Happening.CHANGES, gauge.owner, NOBODY)
        entry.detail, entry.amount, entry.count = gauge.number, gauge.value, before


@kernel
def _explode(battle: Battle, ship: Ship, reaction: Reaction, table: int, key: int) -> None:
    cause = number_of(battle, Cause.EXPLOSION)
    if battle.logging:
        entry = new_entry(battle, Happening.REACTS, ship.id, NOBODY)
        entry.detail, entry.distance = reaction.system, reaction.radius
        entry.amount = reaction.number
    for other in battle.ships:
        is_near = reaction.radius > 0 and is_within(ship, other, reaction.radius)
        if other.in_play and (other is ship or is_near):
            result = draw_result(reaction.odds[table], key, 1 + other.id * (other is not ship))
            note(battle, Happening.HARMED, other.id, cause, result.armour + result.hull)
            face(battle, other, angle_of(battle.rules, pose_of(other), pose_of(ship)) // POINTS_OFF)
            blow = Blow(0, result.armour, 0, result.hull)
            conclude(battle, other, take(battle, other, blow, Route.NONE.value, 0), cause)


@kernel
def _check(battle: Battle, ship: Ship, number: int, lost_on: int, key: int) -> None:
    if number == NOBODY:
        check_threshold(battle, ship, lost_on)
    elif ship.systems[number].working:
        system = ship.systems[number]
        if battle.logging:
            entry = new_entry(battle, Happening.THRESHOLD, ship.id, NOBODY)
            entry.detail, entry.amount = number + 1, lost_on
        if roll(key, For.CHECK.value, 6) + system.fit.check_modifier >= lost_on:
            knock_out(battle, system, False)


@kernel
def _mend(battle: Battle, ship: Ship, boxes: int) -> None:
    """A row that is lost again is checked again, and a box's repair party comes back with it."""
    boxes = min(boxes, ship.damage - ship.record.unchecked)
    if boxes > 0 and ship.in_play:
        checked = ship.damage - ship.record.unchecked
        for mark in ship.design.crew_marks:
            ship.parties += checked - boxes < mark <= checked
        ship.damage = checked - boxes
        find_next_mark(ship)
        ship.damage += ship.record.unchecked
        note(battle, Happening.MENDS, ship.id, 0, boxes)


@kernel
def _change(battle: Battle, gauge: Gauge, deed: int, result: Result) -> None:
    amount = -result.armour if deed == Deed.TAKE else result.armour
    set_gauge(battle, gauge, amount + gauge.value * (deed != Deed.SET))


@deferred(Need.INTRICACY, writes=True)
def _react(battle: Battle, ship: Ship, moment: int, system: int) -> None:
    record, taken, overflow = ship.record, ship.record.taken, ship.record.overflow
    for reaction in ship.design.workings.reactions:
        own = reaction.system
        if system != NOBODY:
            is_due = (own == system) | (own == NOBODY)
        else:
            is_due = own == NOBODY or reaction.even_if_lost or ship.systems[own].working
        if not (is_due and reaction.moments & moment and (ship.in_play or reaction.radius)):
            continue
        record.taken, record.overflow = taken, overflow
        table = look_up(reaction.table, ship, AS_IT_IS)
        if table == NOBODY:
            continue
        record.draws, record.has_news = record.draws + 1, True
        key = derive(battle.luck ^ ship.key ^ reaction.key, For.REACTION + record.draws)
        result = draw_result(reaction.odds[table], key, 0)
        if reaction.deed == Deed.DAMAGE:
            _explode(battle, ship, reaction, table, key)
        elif reaction.deed == Deed.MEND:
            _mend(battle, ship, result.armour)
        elif reaction.deed != Deed.CHECK:
            _change(battle, ship.gauges[reaction.gauge], reaction.deed, result)
        elif result.armour:
            _check(battle, ship, own, result.armour, key)


@kernel
def react(battle: Battle, ship: Ship, moment: Moment, system: int) -> None:
    """To a moment of one system's, or with NOBODY of the whole ship's."""
    if ship.design.workings.moments & moment.value:
        _react(battle, ship, moment.value, system)


@kernel
def _roll_system_hits(battle: Battle, ship: Ship, before: int) -> None:
    """The hits go round the working systems that they can harm, before any is rolled."""
    record, picks, count, rows = ship.record, battle.workspace.failed, 0, 0
    for end in ship.design.row_ends:
        rows += before < end <= ship.damage
    for system in ship.systems:
        picks[count] = system.number
        count += system.fit.takes_system_hits and system.working
    hits, checks = min(_MOST_SYSTEM_HITS, record.system_hits), battle.rules.options.system_checks
    by_rows = checks[min(hits, len(checks) - 1)]
    lost_on = by_rows[min(rows, len(by_rows) - 1)]
    note(battle, Happening.SYSTEM_HITS, ship.id, hits, lost_on)
    for hit in range(hits * (count > 0)):
        system, record.draws = ship.systems[picks[hit % count]], record.draws + 1
        if (
            roll(battle.luck ^ ship.key, For.SYSTEM_HIT + record.draws, 6) >= lost_on
            and system.working
        ):
            knock_out(battle, system, False)


@kernel
def _notice_systems(battle: Battle, ship: Ship) -> None:
    record = ship.record
    while len(record.watches) and record.checks < ship.checks and record.draws < _MOST_DRAWS:
        record.checks += 1
        react(battle, ship, Moment.THRESHOLD, NOBODY)
    for number in range(len(record.watches)):
        watch, system = record.watches[number], ship.systems[number]
        hits, lasting_hits = system.hits, system.lasting_hits
        if hits != watch.hits:
            is_check = lasting_hits == watch.lasting_hits
            moment = Moment.FAILED_CHECK if is_check else Moment.KNOCKED_OUT
            react(battle, ship, moment if hits > watch.hits else Moment.REPAIR, number)
        watch.hits, watch.lasting_hits, watch.shots = hits, lasting_hits, system.shots


@kernel
def _follow_up(battle: Battle, ship: Ship, ends_phase: bool) -> None:
    record, before = ship.record, ship.damage - ship.record.unchecked
    record.unchecked = 0
    has_changed = ship.design.workings.drifts or record.system_hits > 0
    if ship.in_play and ship.damage >= ship.next_mark:
        pass_marks(battle, ship, before, record.cause)
    if ship.in_play and record.has_doomed:
        record.has_doomed, has_changed = False, True
        for system in ship.systems:
            if system.is_doomed and system.working:
                knock_out(battle, system, True)
            system.is_doomed = False
    if ship.in_play and record.system_hits and ends_phase:
        _roll_system_hits(battle, ship, before)
        record.system_hits = 0
    if ship.in_play:
        if has_changed:
            _notice_systems(battle, ship)
            take_stock(ship)
    elif not record.is_mourned and (ship.fate == Fate.DESTROYED or ship.fate == Fate.BLOWN_UP):
        record.is_mourned = True
        react(battle, ship, Moment.DESTROYED, NOBODY)


@deferred(Need.INTRICACY, writes=True)
def follow_up(battle: Battle, ends_phase: bool) -> None:
    """Checks and reactions for every ship that has had news, until none has any more."""
    is_busy, is_first = True, ends_phase
    while is_busy:
        is_busy = False
        for ship in battle.ships:
            record = ship.record
            if record.has_news or (is_first and (len(record.watches) or record.system_hits)):
                record.has_news, is_busy = False, is_busy or ship.design.workings.moments > 0
                _follow_up(battle, ship, ends_phase)
        is_first = False


@kernel
def _review_all(battle: Battle) -> None:
    for side in battle.sides:
        for ship in side.in_play:
            is_due = ship.design.workings.drifts or not ship.record.is_reviewed
            if is_due and ship.design.odds_vary:
                ship.record.is_reviewed = True
                review(ship)


@phase
def turn_start_phase(battle: Battle) -> None:
    battle.luck = derive(battle.key, battle.turn)
    for ship in battle.ships:
        record = ship.record
        record.turn, record.facing, record.draws = battle.turn, ship.facing, 0
        for gauge in ship.gauges:
            gauge.value = gauge.least if gauge.is_order and not gauge.lasts else gauge.value
        if ship.in_play:
            react(battle, ship, Moment.TURN_START, NOBODY)
    follow_up(battle, True)
    _review_all(battle)


@phase
def after_movement_phase(battle: Battle) -> None:
    for ship in battle.ships:
        ship.record.turned = abs(turn_between(ship.record.facing, ship.facing))
    follow_up(battle, True)
    _review_all(battle)


@phase
def checks_phase(battle: Battle) -> None:
    follow_up(battle, True)
    if battle.rules.options.has_lenders:
        _review_all(battle)


@phase
def turn_end_phase(battle: Battle) -> None:
    follow_up(battle, True)
    for ship in battle.ships:
        if ship.in_play:
            regenerate(battle, ship)
            react(battle, ship, Moment.TURN_END, NOBODY)
    follow_up(battle, True)
