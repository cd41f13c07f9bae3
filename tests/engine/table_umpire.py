"""The umpire's checks on vector movement, terrain, mines and the optional rules."""

import cmath
import math
import re
from collections import Counter
from itertools import pairwise

from tests.engine.umpire import SLACK, Umpire

_PUSHES = {"MD": 0, "PS": 3, "PR": 6, "PP": 9}


def step(hours):
    """Places are complex numbers, east and then north."""
    return 1j * cmath.exp(-1j * math.pi * hours / 6)


def gap(place, path):
    """Between a place and a track of straight legs."""
    gaps = []
    for start, end in pairwise(path):
        along = ((place - start) / (end - start)).real if start != end else 0
        gaps.append(abs(start + min(1, max(0, along)) * (end - start) - place))
    return min(gaps)


class TableUmpire(Umpire):
    """For a battle with every option on, a random firing order and no advanced drives."""

    def __init__(self, replay, rules):
        self.replay, self.phase = replay, None
        laid = replay.frames[0]["mines"]
        self.mines = {mine["id"]: (mine["side"], complex(*mine["at"]), 1) for mine in laid}
        self.paths, self.courses, self.owed, self.due = {}, {}, Counter(), set()
        self.rolled, self.warming, self.may_meet, self.jumps_at = {}, {}, {}, []
        self.bridges, self.air, self.cores, self.checked = {}, {}, set(), {}
        self.screens_of, self.lost_mass, self.broken_on = {}, Counter(), None
        super().__init__(replay, rules)
        self.before({"turn": 0, "phase": None})
        assert self.broken_on in (None, replay.turns)
        assert (self.broken_on is not None) >= (replay.reason == "broke")

    def discs(self, kind):
        """Each one's centre now, and a turn ago, and its radius."""
        now, then = (self.replay.frames[self.turn - n]["terrain"] for n in (0, 1))
        return [
            (complex(*now[at]), complex(*then[at]), feature["radius"])
            for at, feature in enumerate(self.replay.terrain)
            if feature["kind"] == kind
        ]

    def before(self, event):
        if self.phase == "movement" and event["phase"] != "movement":
            assert not [key for key, n in self.owed.items() if n > 0 and key[0] in self.in_play]
            for mine, ship in self.due:
                assert mine not in self.mines or ship not in self.in_play
            self.owed, self.due, self.paths, self.jumps_at = Counter(), set(), {}, []
        self.phase = event["phase"]

    def is_out_of_control(self, ship):
        return self.bridges.get(ship, 0) >= self.turn

    def thrust(self, ship):
        rated = self.replay.frames[0]["ships"][ship]["thrust"]
        return 0 if self.is_out_of_control(ship) else (rated, rated // 2, 0)[self.drive_hits[ship]]

    def arrives(self, event):
        self.courses[event["id"]] = event["course"]
        if event.get("by_jump"):
            assert event["phase"] == "movement" and event["id"] not in self.paths
            self.jumps_at.append(complex(*event["at"]))
        super().arrives(event)

    def rolls(self, event):
        self.inverted ^= {event["id"]}
        self.rolled[event["id"]] = self.turn
        assert self.thrust(event["id"]) > 0 and event["inverted"] == (event["id"] in self.inverted)

    def moves(self, event):
        ship, was = event["id"], self.speeds[event["id"]]
        assert ship in self.in_play and self.air.get(ship, math.inf) >= self.turn
        is_jumping = self.warming.get(ship) == self.turn - 1
        if self.replay.is_vector and "order" in event and not is_jumping:
            self.check_vector(event)
        elif not self.replay.is_vector:
            spent = abs(event.get("turned", 0)) * bool(was or event["speed"])
            spent += abs(event["speed"] - was) + (self.rolled.get(ship) == self.turn)
            assert spent <= self.thrust(ship)
        if self.is_out_of_control(ship):
            assert (event["speed"], event["facing"]) == (was, self.facings[ship])
        places = (self.places[ship], event.get("via"), event["at"])
        self.paths[ship] = path = [complex(*place) for place in places if place]
        self.jumps_at += [path[-1]] * is_jumping
        self.note_what_it_met(ship, path, was, event["speed"])
        self.arrives(event)

    def warms_up(self, event):
        self.moves(event)
        self.warming[event["id"]] = self.turn

    def fails_to_jump(self, event):
        assert self.warming[event["id"]] == self.turn - 1
        self.places[event["id"]] = event["at"]

    def check_vector(self, event):
        ship, facing = event["id"], self.facings[event["id"]]
        move, spent = (
            self.speeds[ship] * step(self.courses[ship]),
            self.rolled.get(ship) == self.turn,
        )
        for name, amount in re.findall(r"(\w\w)(\d+)", event["order"]):
            if name in _PUSHES:
                assert name == "MD" or amount == "1"
                move, spent = move + int(amount) * step(facing + _PUSHES[name]), spent + int(amount)
            else:
                facing += int(amount) * (1 if name == "TS" else -1)
                spent += self.ships[ship]["kind"] != "station"
        assert spent <= self.thrust(ship) and (facing - event["facing"]) % 12 == 0
        assert abs(complex(*self.places[ship]) + move - complex(*event["at"])) < 3 * SLACK
        assert abs(abs(move) - event["speed"]) <= 0.5 + 3 * SLACK

    def note_what_it_met(self, ship, path, was, speed):
        """What is surely met is owed a roll, and only what may have been met can have one."""
        may_meet = self.may_meet[ship] = {}
        for kind, least in (("asteroid", self.thrust(ship) + 2), ("meteors", 6), ("dust", 7)):
            for now, then, radius in self.discs(kind):
                is_moving = now != then
                own = abs(path[-1] - now) if is_moving and kind == "asteroid" else gap(now, path)
                ways = [(own, speed), *[(gap(path[0], [then, now]), was)] * is_moving]
                for apart, at_speed in ways:
                    if at_speed >= least and apart <= radius + SLACK:
                        may_meet[kind] = max(at_speed, may_meet.get(kind, 0))
                        self.owed[ship, kind] |= apart < radius - SLACK
        self.due |= {
            (mine, ship)
            for mine, (side, place, live_on) in self.mines.items()
            if side != self.ships[ship]["side"] and live_on <= self.turn
            if gap(place, path) < 3 - SLACK
        }

    def met(self, event, kind):
        self.owed[event["id"], kind] = 0
        return self.may_meet[event["id"]][kind]

    def dodges(self, event):
        assert 2 <= event["needed"] <= min(6, self.met(event, "asteroid"))

    def harmed(self, event):
        self.seen[event["cause"]] += 1
        if event["cause"] == "meteors":
            assert 1 <= event["damage"] <= 6 * (self.met(event, "meteors") // 6)
        elif event["cause"] == "dust":
            self.met(event, "dust")
        elif event["cause"] == "mine":
            assert event["id"] in self.paths
        else:
            place = complex(*event["at"])
            is_near = min(abs(place - at) for at in self.jumps_at) <= 6 + SLACK
            assert is_near or self.warming[event["id"]] == self.turn - 1

    def lays(self, event):
        assert gap(complex(*event["mine_at"]), self.paths[event["id"]]) < SLACK
        assert event["mine"] not in self.mines
        self.spent[event["id"], "mines"] += 1
        assert self.spent[event["id"], "mines"] <= 3
        self.mines[event["mine"]] = event["side"], complex(*event["mine_at"]), self.turn + 1

    def sets_off(self, event):
        side, place, live_on = self.mines.pop(event["mine"])
        assert side != event["side"] and live_on <= self.turn and event["id"] in self.in_play
        assert gap(place, self.paths[event["id"]]) <= 3 + SLACK

    def sweeps(self, event):
        self.sets_off(event)
        names = (system["name"] for system in self.ships[event["id"]]["systems"])
        assert [*names].index("minesweeper") not in self.lost[event["id"]]

    def threshold(self, event):
        self.checked[event["id"]] = self.turn, event["phase"], event["lost_on"]

    def core_hit(self, event):
        ship = event["id"]
        assert self.checked[ship][2] <= 5
        if event["system"] == "bridge":
            self.bridges[ship] = self.turn + event["turns"] - 1
        elif event["system"] == "life-support":
            self.air[ship] = self.turn + event["turns"]
        else:
            self.cores.add(ship)

    def repairs(self, event):
        super().repairs(event)
        timers = {"bridge": self.bridges, "life-support": self.air}.get(event["system"], {})
        timers.pop(event["id"], None)
        self.cores -= {event["id"]} if event["system"] == "power-core" else set()

    def recovers(self, event):
        assert self.bridges[event["id"]] == self.turn
        self.repairs(event)

    def destroyed(self, event):
        super().destroyed(event)
        ship = self.ships[event["id"]]
        self.lost_mass[ship["side"]] += ship["mass"]
        whole = sum(other["mass"] for other in self.ships if other["side"] == ship["side"])
        if 2 * self.lost_mass[ship["side"]] >= whole:
            self.broken_on = self.broken_on or self.turn

    def is_lost(self, event):
        ship = event["id"]
        self.seen[event["fate"]] += 1
        match event["fate"]:
            case "struck":
                assert self.checked[ship][:2] == (self.turn, event["phase"])
            case "adrift":
                assert self.air[ship] == self.turn
            case "blown-up":
                assert ship in self.cores and event["phase"] == "core"
            case _:
                self.met(event, "asteroid")
        self.destroyed(event)

    def launches(self, event):
        super().launches(event)
        self.screens_of.pop(event["id"], None)

    def screens(self, event):
        assert event["side"] == event["target_side"] and event["target_id"] in self.in_play
        self.screens_of[event["id"]] = event["target_id"]

    def flies(self, event):
        if event["phase"] == "following":
            assert event["at"] == self.places[self.screens_of[event["id"]]]

    def presses_on(self, event):
        self.fired[event["id"], "presses on"] = 1

    def snipes(self, event):
        assert self.replay.flights[event["id"] - len(self.ships)]["ace"]

    def no_lock(self, event):
        line = [complex(*event[key]) for key in ("at", "target_at")]
        assert any(gap(now, line) <= radius + SLACK for now, _, radius in self.discs("dust"))
        self.fired[event["id"], "no lock", event["target_id"]] = 1

    def fires(self, event):
        firer, line = event["id"], [complex(*event[key]) for key in ("at", "target_at")]
        assert not self.fired[firer, "no lock", event["target_id"]]
        if event["phase"] in ("fire", "strikes"):
            for now, _, radius in self.discs("asteroid"):
                is_over = min(abs(end - now) for end in line) <= radius + SLACK
                assert is_over or gap(now, line) > radius - SLACK
        if firer < len(self.ships):
            assert event["phase"] != "fire" or not self.is_out_of_control(firer)
        else:
            assert event["shots"] <= 6 + self.replay.flights[firer - len(self.ships)]["ace"]
            assert not (self.fired[firer, "presses on"] and event["phase"] == "dogfights")
        super().fires(event)

    def takes_its_go(self, firer, side):
        assert firer not in self.goes
        self.goes.append(firer)
