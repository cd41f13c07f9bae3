"""Starting a battle, and the scenario's timed events."""

import math

from ftsim.engine.native.compiler import entry, kernel
from ftsim.engine.native.memory.lowering import resize
from ftsim.engine.referee.draws import For, derive, draw
from ftsim.engine.referee.log import note
from ftsim.engine.referee.rosters import call_the_roll, remove_ship
from ftsim.engine.results.columns import Integers
from ftsim.engine.rules.damage import find_next_mark, hurt, number_of, recount, take_stock
from ftsim.engine.state import Batch, Battle, Ship, Side
from ftsim.engine.terms import Cause, Fate, Happening

_GOLDEN, _SILVER = (math.sqrt(5) - 1) / 2, math.sqrt(2) - 1


@kernel
def keep_on_table(battle: Battle, ship: Ship) -> None:
    if battle.table.bounded:
        ship.x = max(0.0, min(battle.table.width, ship.x))
        ship.y = max(0.0, min(battle.table.height, ship.y))


@kernel
def _scatter(battle: Battle, ship: Ship) -> None:
    """Anywhere within a circle, but on the table. No sines, which differ between machines."""
    east, north, number = 1.0, 1.0, For.SCATTER.value
    while math.sqrt(east * east + north * north) > 1:
        east = 2 * draw(battle.key ^ ship.key, number) - 1
        north = 2 * draw(battle.key ^ ship.key, number + 1) - 1
        number += 2
    ship.x, ship.y = ship.x + east * ship.scatter, ship.y + north * ship.scatter
    keep_on_table(battle, ship)


@kernel
def bring_in(battle: Battle, ship: Ship) -> None:
    """The caller calls the roll."""
    ship.in_play, ship.fate = True, Fate.SURVIVED
    ship.side.to_come -= 1
    if ship.scatter:
        _scatter(battle, ship)
    note(battle, Happening.ARRIVES, ship.id, 0, ship.jumps_in)


@kernel
def _choose_way(battle: Battle, side: Side) -> None:
    """A side that is flown by a mix draws one of its ways for the whole battle."""
    luck = draw(battle.key, For.WAY + side.number)
    while side.ways[side.way] <= luck:
        side.way += 1
    for ship in side.ships:
        ship.command = ship.commands[side.way]
    for flight in side.flying:
        flight.command = flight.commands[side.way]


@kernel
def _round_fleet(battle: Battle, side: Side, seed: int) -> None:
    """One number rounds the side's running total of ships, so it is never a whole ship out.

    From battle to battle that number moves by a fixed step, which spreads it more evenly than dice.
    """
    step = _GOLDEN if side.number else _SILVER
    total = (draw(derive(0, seed), For.ROUNDING + side.number) + battle.number * step) % 1
    for at in range(len(side.extras)):
        ship, total = battle.ships[side.extras[at]], total + side.extra_shares[at]
        if total >= 1:
            total -= 1
        else:
            ship.fate, ship.damage = Fate.LEFT_OUT, 0
            side.points -= ship.design.points
            side.mass -= ship.design.mass
            side.to_come, side.runners = side.to_come - 1, side.runners - ship.is_runner


@kernel
def _deploy(battle: Battle, seed: int, number: int) -> None:
    battle.number, battle.key, battle.turn = number, derive(derive(0, seed), number), 1
    for side in battle.sides:
        resize(side.in_play, 0)
        resize(side.mines, 0)
        call_the_roll(side.flying, side.flights)
        for flight in side.flying:
            flight.craft.tally.launched += flight.size
        if len(side.ways) > 1:
            _choose_way(battle, side)
        if len(side.extras):
            _round_fleet(battle, side, seed)
        for at in range(len(side.views)):
            # Two keys folded together, so that a doctrine cannot work back to the dice.
            stream = For.DOCTRINE + 4 * at + 2 * side.number
            side.views[at].sheet.luck = derive(battle.key, stream) ^ derive(battle.key, stream + 1)


@entry
def fit_out(battle: Battle) -> None:
    """What every battle of a scenario starts with alike."""
    for ship in battle.ships:
        for system in ship.systems:
            recount(ship, system, False, False, system.hits)
        take_stock(ship)
        find_next_mark(ship)


@entry
def begin(batch: Batch, seed: int, first: int, count: int) -> None:
    resize(batch.active, count)
    for at in range(count):
        batch.active[at] = batch.battles[at]
        _deploy(batch.battles[at], seed, first + at)


@entry
def arrive(batch: Batch, ship_ids: Integers) -> None:
    for battle in batch.active:
        for ship_id in ship_ids:
            ship = battle.ships[ship_id]
            if ship.fate == Fate.NOT_ARRIVED and ship.arrives <= battle.turn:
                bring_in(battle, ship)
        for side in battle.sides:
            call_the_roll(side.in_play, side.ships)


@entry
def befall(batch: Batch, ship_ids: Integers, damage: int, withdraw: bool, views: Integers) -> None:
    """A timed event. `views` has, by way, the place in side.views of any new doctrine."""
    for battle in batch.active:
        for ship_id in ship_ids:
            ship = battle.ships[ship_id]
            if len(views):
                ship.command = ship.side.views[views[ship.side.way]]
            if ship.in_play:
                hurt(battle, ship, damage, 0, number_of(battle, Cause.EVENT))
            if withdraw and (ship.in_play or ship.fate == Fate.NOT_ARRIVED):
                remove_ship(battle, ship, Fate.WITHDRAWN)
