"""Blunders, counted from the logs of battles: python -m tests.ai.blunders

Each function gives a battle's blunders of one kind, and its chances to make them.
"""

import argparse
import math
import tempfile
from itertools import combinations, pairwise
from pathlib import Path

from ftsim.play.match import prepare
from ftsim.replays.replay import replay_match
from tests.ai.strength import show
from tests.ai.uneven import FIRST_UNSEEN, write_uneven
from tests.engine.battles import events

FIGHTERS, SALVOS = "fighters", "salvos"


def _flights(replay, kind, side):
    return {f["id"] for f in replay.flights if f["kind"] == kind and side in (None, f["side"])}


def _ships(replay, side):
    return [ship for ship in replay.ships if side in (None, ship["side"])]


def _in_play(frame, ships):
    states = (frame["ships"][ship["id"]] for ship in ships)
    return [state for state in states if state["fate"] == "in-play"]


def _has(ship, role):
    return any(system["role"] == role for system in ship["systems"])


def salvos_at_the_doomed(replay, side=None):
    """Salvos whose target was destroyed before they could strike it, of all that found one."""
    salvos, waiting, wasted, aimed = _flights(replay, SALVOS, side), {}, 0, 0
    for event in replay.events:
        if event["type"] == "targets" and event["id"] in salvos:
            waiting[event["id"]], aimed = event["target_id"], aimed + 1
        elif event["type"] == "fires" or (event["type"] == "shot-down" and event["size"] == 0):
            waiting.pop(event["id"], None)
        elif event["type"] == "destroyed":
            wasted += sum(target == event["id"] for target in waiting.values())
            waiting = {salvo: ship for salvo, ship in waiting.items() if ship != event["id"]}
    return wasted, aimed


def groups_never_launched(replay, side=None):
    groups = _flights(replay, FIGHTERS, side)
    return len(groups - {event["id"] for event in events(replay, "launches")}), len(groups)


def groups_wiped_out(replay, side=None):
    """Attacks on ships in which point defence left no fighter to strike."""
    groups, ships = _flights(replay, FIGHTERS, side), len(replay.ships)
    attacks = {
        (event["turn"], event["id"])
        for event in events(replay, "targets")
        if event["id"] in groups and event["target_id"] < ships
    }
    lost = events(replay, "shot-down", phase="point-defence", size=0)
    return len(attacks & {(event["turn"], event["id"]) for event in lost}), len(attacks)


def carriers_closing(replay, side=None):
    """Turns in which a carrier with fighters out sped up towards an enemy within 36."""
    blunders = chances = 0
    for ship in (ship for ship in _ships(replay, side) if _has(ship, "bay")):
        groups = _flights(replay, FIGHTERS, ship["side"])
        enemies = [other for other in replay.ships if other["side"] != ship["side"]]
        for before, after in pairwise(replay.frames):
            was, now = before["ships"][ship["id"]], after["ships"][ship["id"]]
            out = sum(flight["size"] for flight in before["flights"] if flight["id"] in groups)
            places = [state["at"] for state in _in_play(before, enemies)]
            if out >= 12 and places and now["fate"] == was["fate"] == "in-play":
                gaps = [min(math.dist(each["at"], at) for at in places) for each in (was, now)]
                blunders += gaps[1] < min(36, gaps[0]) and now["speed"] > was["speed"]
                chances += 1
    return blunders, chances


def escorts_astray(replay, side=None):
    """Turns that a ship spent over 18 from its side's only carrier, with enemy fighters out."""
    blunders = chances = 0
    for name in [side] if side else replay.doctrines:
        ships, theirs = _ships(replay, name), _flights(replay, FIGHTERS, None)
        theirs -= _flights(replay, FIGHTERS, name)
        carriers = [ship for ship in ships if _has(ship, "bay")]
        for frame in replay.frames if len(carriers) == 1 else ():
            if any(flight["id"] in theirs for flight in frame["flights"]):
                for carrier in _in_play(frame, carriers):
                    escorts = [state for state in _in_play(frame, ships) if state is not carrier]
                    blunders += sum(math.dist(e["at"], carrier["at"]) > 18 for e in escorts)
                    chances += len(escorts)
    return blunders, chances


def ships_stacked(replay, side=None):
    """Turns that a ship ended within half a unit of a friend."""
    blunders = chances = 0
    for name in [side] if side else replay.doctrines:
        for frame in replay.frames[1:]:
            ships = _in_play(frame, _ships(replay, name))
            pairs = (
                pair for pair in combinations(ships, 2) if math.dist(*(s["at"] for s in pair)) < 0.5
            )
            blunders += len({ship["id"] for pair in pairs for ship in pair})
            chances += len(ships)
    return blunders, chances


def overshoots(replay, side=None):
    """Turns that a ship with bow guns and a sound drive ended with every enemy behind it."""
    blunders = chances = 0
    for ship in _ships(replay, side):
        guns = [system for system in ship["systems"] if system["reach"] > 6]
        if not guns or 2 * sum(len(gun["arcs"]) == 1 for gun in guns) < len(guns):
            continue
        enemies = [other for other in replay.ships if other["side"] != ship["side"]]
        for frame in replay.frames[1:]:
            state, places = frame["ships"][ship["id"]], _in_play(frame, enemies)
            is_sound = state["thrust"] == replay.frames[0]["ships"][ship["id"]]["thrust"] > 0
            if state["fate"] == "in-play" and is_sound and places:
                (x, y), angle = state["at"], state["course"] * math.pi / 6
                ahead = (
                    (e["at"][0] - x) * math.sin(angle) + (e["at"][1] - y) * math.cos(angle)
                    for e in places
                )
                blunders, chances = blunders + (max(ahead) < 0), chances + 1
    return blunders, chances


def ships_flown_off(replay, side=None):
    """Ships that left the table, though no drive hit had ever slowed them."""
    ships = _ships(replay, side)
    crippled = {event["id"] for event in events(replay, "loses", system="drive")}
    gone = {event["id"] for event in events(replay, "leaves", fate="left-the-table")}
    return len((gone - crippled) & {ship["id"] for ship in ships}), len(ships)


COUNTS = (
    *(salvos_at_the_doomed, groups_never_launched, groups_wiped_out, carriers_closing),
    *(escorts_astray, ships_stacked, overshoots, ships_flown_off),
)


def battles_of(scenario, doctrines, count, changes=None):
    match = prepare(scenario, None, doctrines, changes)
    return [replay_match(match, 1, battle) for battle in range(count)]


def rate(count, replays, side=None):
    blunders, chances = map(sum, zip(*(count(replay, side) for replay in replays), strict=True))
    assert chances, f"no chance of {count.__name__}"
    return blunders / chances


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("doctrines", nargs="*", default=["admiral"])
    parser.add_argument("--matches", type=int, default=40)
    parser.add_argument("-n", type=int, default=5)
    asked = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        numbers = range(FIRST_UNSEEN, FIRST_UNSEEN + asked.matches)
        paths = [write_uneven(number, Path(folder) / f"{number}.toml") for number in numbers]
        played = [
            [r for path in paths for r in battles_of(path, {"blue": d, "red": d}, asked.n)]
            for d in asked.doctrines
        ]
    rows = ([count.__name__, *(rate(count, each) for each in played)] for count in COUNTS)
    show(["Blunder", *asked.doctrines], rows)


if __name__ == "__main__":
    main()
