"""What comes of a hit on a core system, at the end of each turn until it is repaired."""

from ftsim.engine.native.compiler import kernel, phase
from ftsim.engine.referee.draws import For, draw
from ftsim.engine.referee.log import note
from ftsim.engine.rules.damage import lose_ship, number_of, restore
from ftsim.engine.state import Battle, Ship
from ftsim.engine.terms import Cause, Fate, Happening


@kernel
def _play_out(battle: Battle, ship: Ship) -> None:
    power_core, bridge, life_support = ship.systems[0], ship.systems[1], ship.systems[2]
    luck, cause = (
        draw(battle.luck ^ ship.key, For.CORE.value),
        number_of(battle, Cause.CORE_SYSTEMS),
    )
    if not power_core.working and luck < battle.rules.options.core_explodes:
        lose_ship(battle, ship, Fate.BLOWN_UP, cause)
    elif not life_support.working and battle.turn >= ship.air_lasts_until:
        lose_ship(battle, ship, Fate.ADRIFT, cause)
    elif not bridge.working and battle.turn >= ship.bridge_out_until:
        restore(battle, ship, bridge)
        note(battle, Happening.RECOVERS, ship.id, bridge.number, 0)


@phase
def core_phase(battle: Battle) -> None:
    for ship in battle.ships:
        if ship.in_play and ship.repair_jobs:
            _play_out(battle, ship)
