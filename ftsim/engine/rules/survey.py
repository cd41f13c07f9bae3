"""Counts that explain a result, but cost too much to keep in every battle. They change nothing."""

from ftsim.engine.native.compiler import kernel, phase, subroutine
from ftsim.engine.referee.geometry import sight, step_of
from ftsim.engine.referee.legal import flight_of
from ftsim.engine.referee.odds import odds_at
from ftsim.engine.rules.losses import has_anything_to_fight_with
from ftsim.engine.state import Battle, Flight, Ship, Shot, Side, System
from ftsim.engine.terms import NOBODY, Fate


@subroutine
def survey_shot(battle: Battle, shot: Shot, target: Ship) -> None:
    """Screens and armour levels change the odds, so they stop the difference in mean damage."""
    if shot.system == NOBODY:
        table = flight_of(battle, shot.firer).odds
    else:
        firer = battle.ships[shot.firer]
        firer.has_fired, firer.shots_in_hand = True, 0
        table = firer.systems[shot.system].odds
        table = shot.table if firer.design.workings.fires_in_detail else table
    options, step = battle.rules.options, step_of(battle.rules, shot.distance)
    screened = odds_at(table, target.profile, step).mean
    armoured = odds_at(table, target.profile + options.unscreened, step).mean
    bare = odds_at(table, target.profile + options.bare, step).mean
    target.side.survey.screens += shot.count * (armoured - screened)
    target.side.survey.armour += shot.count * (bare - armoured)


@subroutine
def survey_damage(shot: Shot, target: Ship, on_armour: int, on_hull: int) -> None:
    """Before it is applied."""
    stopped = min(on_armour, target.armour)
    target.side.survey.armour += stopped
    left = max(0, target.design.hull - target.damage)
    shot.tally.overkill += max(0, on_armour + on_hull - stopped - left)


@kernel
def _punch(flight: Flight, target: Ship) -> float:
    """Of one fighter or missile."""
    return odds_at(flight.odds, target.profile, 0).mean


@subroutine
def survey_kills(battle: Battle, shot: Shot, flight: Flight, kills: int) -> None:
    """Before they are applied."""
    if 0 <= flight.target < len(battle.ships):
        shot.tally.stopped += min(kills, flight.size) * _punch(flight, battle.ships[flight.target])


@kernel
def _can_fire(ship: Ship, weapon: System) -> bool:
    can_aim = ship.fire_controls > 0 or weapon.fit.channel == NOBODY
    return can_aim and weapon.working and weapon.shots != 0


@kernel
def _firepower(battle: Battle, side: Side) -> float:
    """The damage that it could do in a turn, with all that it has left at its best range."""
    total, enemy = 0.0, battle.ships[0 if side.number else len(battle.ships) - 1]
    for ship in side.ships:
        if ship.in_play or ship.fate == Fate.NOT_ARRIVED:
            for weapon in ship.weapons:
                total += weapon.fit.best_worth * _can_fire(ship, weapon)
            for launcher in ship.launchers:
                loads = int(not launcher.fit.uses_magazine)
                for number in launcher.fit.feeds:
                    loads += ship.systems[number].shots
                craft = flight_of(battle, launcher.flight).craft
                mean = odds_at(craft.fresh, enemy.design.profiles[0], 0).mean
                total += craft.size * mean * (loads > 0 and _can_fire(ship, launcher))
            for bay in ship.bays:
                group = flight_of(battle, bay.flight)
                total += group.size * odds_at(group.craft.fresh, enemy.design.profiles[0], 0).mean
    return total


@phase
def stocktaking_phase(battle: Battle) -> None:
    for side in battle.sides:
        now, is_first = _firepower(battle, side), side.firepower < 0
        side.survey.firepower[0 if is_first else battle.turn] += now - max(0.0, side.firepower)
        side.firepower = now
        for ship in side.ships:
            is_disarmed = ship.in_play and not has_anything_to_fight_with(battle, ship)
            ship.tally.disarmed += int(is_disarmed) - int(ship.is_disarmed)
            ship.tally.shots_lost += ship.shots_in_hand * (not ship.in_play)
            ship.is_disarmed, ship.shots_in_hand = is_disarmed, 0
        for flight in side.flying:
            if flight.carrier != NOBODY:
                battle.ships[flight.carrier].has_fired = True


@phase
def sightings_phase(battle: Battle) -> None:
    for side in battle.sides:
        for ship in side.in_play:
            is_silent = len(ship.weapons) > 0
            for weapon in ship.weapons:
                if _can_fire(ship, weapon):
                    is_silent = False
                    in_range = in_arc = False
                    for enemy in side.enemy.in_play:
                        line = sight(battle.rules, ship, enemy)
                        if odds_at(weapon.odds, enemy.profile, line.step).hit > 0:
                            in_range, in_arc = True, in_arc or (weapon.arcs & line.arcs) != 0
                    tally = weapon.fit.tally
                    tally.turns += 1
                    tally.in_range += in_range
                    tally.in_arc += in_arc
                    ship.shots_in_hand += in_arc and not ship.out_of_control
            ship.tally.turns += 1
            ship.tally.silent_turns += is_silent or ship.out_of_control
