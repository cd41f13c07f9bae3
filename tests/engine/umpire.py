"""An umpire that follows a battle's log, and shares no code with the engine."""

import math
from collections import Counter, defaultdict

SLACK = 0.01  # the log rounds places
_SHARED = {"submunition": 18, "missile": 6, "emp-missile": 6, "needle-missile": 6}
_FT2 = _SHARED | {"a-battery": 36, "b-battery": 24, "c-battery": 12, "aa-battery": 54}
_FT2 |= {"pulse-torpedo": 24, "railgun-2": 30, "needle-beam": 9, "scattergun": 12}
_BELL = {"a-battery": 54, "b-battery": 48, "c-battery": 36, "aa-battery": 66}
_BOOK = {"beam-1": 12, "beam-2": 24, "beam-3": 36, "k-gun-1": 30, "k-gun-3": 30, "mkp": 12}
RANGES = {
    "ft2": _FT2,
    "ft3-alt": _FT2 | _BELL | {"pulse-torpedo": 42, "railgun-2": 48},
    "fleet-book": _SHARED | _BOOK | {"pulse-torpedo": 30, "needle-beam": 12, "scattergun": 6},
}
ONE_SHOT = {"submunition", "scattergun", "mkp"}
OWN_FIRE_CONTROL = dict.fromkeys(RANGES, ("pulse-torpedo", "needle-beam"))
OWN_FIRE_CONTROL["fleet-book"] = ("pulse-torpedo",)


class Umpire:
    """Follows a replay's events, knowing only the ships' records and the printed rules."""

    def __init__(self, replay, rules):
        self.rules, self.ships, self.arcs = rules, replay.ships, replay.arcs
        self.groups = {flight["id"] for flight in replay.flights if flight["kind"] == "fighters"}
        self.seen = Counter()
        self.in_play, self.lost, self.spent = set(), defaultdict(set), Counter()
        self.places, self.facings, self.speeds, self.drive_hits = {}, {}, {}, Counter()
        self.turn, self.volley, self.inverted = 0, None, set()
        for event in replay.events:
            if event["turn"] != self.turn:
                self.turn, self.fired, self.aimed_at = event["turn"], Counter(), defaultdict(set)
                self.goes = []
            self.before(event)
            self.seen[event["type"]] += 1
            check = "is_lost" if event["type"] == "lost" else event["type"].replace("-", "_")
            getattr(self, check, lambda _: None)(event)

    def before(self, event):
        """For rules that depend on what did not happen."""

    def arrives(self, event):
        self.in_play.add(event["id"])
        self.places[event["id"]], self.facings[event["id"]] = event["at"], event["facing"]
        self.speeds[event["id"]] = event["speed"]

    def moves(self, event):
        assert event["id"] in self.in_play
        assert math.dist(self.places[event["id"]], event["at"]) <= event["speed"] + SLACK
        if self.drive_hits[event["id"]] == 2:
            assert event["speed"] == self.speeds[event["id"]]
        self.arrives(event)

    def destroyed(self, event):
        self.in_play.remove(event["id"])

    leaves = destroyed

    def launches(self, event):
        assert event["carrier_id"] in self.in_play
        assert event["id"] not in self.in_play
        self.in_play.add(event["id"])

    def lands(self, event):
        assert event["carrier_id"] in self.in_play
        self.in_play.remove(event["id"])

    def expires(self, event):
        self.in_play.remove(event["id"])

    def shot_down(self, event):
        assert event["size"] >= 0
        if event["size"] == 0:
            self.in_play.remove(event["id"])

    def loses(self, event):
        self.lost[event["id"]].add(event["system_number"])
        self.drive_hits[event["id"]] += event["system"] == "drive"
        assert self.drive_hits[event["id"]] <= 2

    def repairs(self, event):
        assert event["id"] in self.in_play
        self.drive_hits[event["id"]] -= event["system"] == "drive"
        if event["system"] != "drive":
            self.lost[event["id"]].remove(event["system_number"])

    def fires(self, event):
        firer, at_a_ship = event["id"], event["target_id"] < len(self.ships)
        if at_a_ship:
            assert event["target_id"] in self.in_play
        assert event["side"] != event["target_side"]
        if firer < len(self.ships):
            self.ship_fires(event, at_a_ship)
        elif event["phase"] in ("dogfights", "strikes"):  # a parting shot is extra
            assert event["range"] <= 6 + SLACK
            self.fired[firer] += 1
            assert self.fired[firer] == 1
            if event["phase"] == "strikes":
                assert firer in self.in_play
                if firer not in self.groups:
                    self.in_play.remove(firer)

    def working(self, ship, name):
        systems = enumerate(self.ships[ship]["systems"])
        return [
            system for at, system in systems if system["name"] == name and at not in self.volley[1]
        ]

    def ship_fires(self, event, at_a_ship):
        firer, weapon = event["id"], event["weapon"]
        # A ship declares all its fire at once, so a gun that burns out has already been aimed.
        if not self.volley or self.volley[0] != (self.turn, event["phase"], firer):
            self.volley = (self.turn, event["phase"], firer), set(self.lost[firer])
            assert firer in self.in_play or event["phase"] == "point-defence"
            if at_a_ship:
                self.takes_its_go(firer, event["side"])
        mounts = self.working(firer, weapon)
        self.fired[firer, weapon] += 1
        self.spent[firer, weapon] += weapon in ONE_SHOT
        fitted = sum(system["name"] == weapon for system in self.ships[firer]["systems"])
        assert mounts
        assert max(self.fired[firer, weapon], self.spent[firer, weapon]) <= fitted
        if not at_a_ship:
            self.seen["point defence"] += 1
            return
        self.fired[firer, weapon, "at ships"] += 1
        bearing = [mount for mount in mounts if self.bears(firer, mount, event["target_id"])]
        self.fired[firer, weapon, event["target_id"]] += 1
        assert self.fired[firer, weapon, "at ships"] <= len(mounts)
        assert self.fired[firer, weapon, event["target_id"]] <= len(bearing)
        apart = math.dist(self.places[firer], self.places[event["target_id"]])
        assert apart <= RANGES[self.rules][weapon] + SLACK
        if (self.rules, weapon) != ("fleet-book", "scattergun"):
            is_apart = weapon in OWN_FIRE_CONTROL[self.rules]
            self.aimed_at[firer].add((event["target_id"], is_apart and weapon))
        assert len(self.aimed_at[firer]) <= len(self.working(firer, "fire-control"))

    def takes_its_go(self, firer, side):
        """Under ft2 and ft3-alt the smaller side starts only if the larger has no shot at all."""
        if not self.goes:
            sides = Counter(self.ships[at]["side"] for at in self.in_play if at < len(self.ships))
            self.alone = side if 2 * sides[side] < sides.total() else None
        self.goes.append(firer)
        assert self.goes.count(firer) == 1
        if self.rules != "fleet-book" and self.alone:
            assert side == self.alone

    def bears(self, firer, mount, target):
        (x, y), (target_x, target_y) = self.places[firer], self.places[target]
        angle = math.degrees(math.atan2(target_x - x, target_y - y)) - 30 * self.facings[firer]
        angle *= -1 if firer in self.inverted else 1
        width, apart = 360 / len(self.arcs), math.hypot(target_x - x, target_y - y)
        blur = math.degrees(SLACK / max(apart, 1e-9))
        may_fire_aft = self.ships[firer]["kind"] == "station" or mount["name"] == "scattergun"
        return any(
            abs((angle - width * self.arcs.index(arc) + 180) % 360 - 180) <= width / 2 + blur
            for arc in mount["arcs"]
            if arc != "aft" or may_fire_aft
        )
