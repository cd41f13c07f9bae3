"""Turning the log and state of one battle into plain values, phase by phase."""

import io
import math
from typing import Any

from ftsim.dice.armoury import arms_of
from ftsim.engine.state import Entry, Feature, Flight, Mine, Ship
from ftsim.engine.stepping import Phase, SteppedBattle
from ftsim.engine.terms import NOBODY, Fate, Happening, Kind, Role, Terrain

type Facts = dict[str, Any]

_MOST_PRINTED = 2000
"""Lines that doctrines print in one phase."""
_EXTRA_FIELDS = {
    Happening.DAMAGED: {"damage": "detail", "hull_left": "amount"},
    Happening.THRESHOLD: {"lost_on": "amount"},
    Happening.LOSES: {"hits": "amount"},
    Happening.LOSES_PARTIES: {"parties": "amount"},
    Happening.REPAIRS: {"parties": "amount"},
    Happening.LAUNCHES: {"size": "amount"},
    Happening.LANDS: {"size": "amount"},
    Happening.SHOT_DOWN: {"kills": "amount", "size": "detail"},
    Happening.EXPIRES: {"size": "amount"},
    Happening.MOVES: {"turned": "detail", "accelerated": "amount"},
    Happening.FIRES: {"shots": "count"},
    Happening.HARMED: {"damage": "amount"},
    Happening.DODGES: {"terrain": "detail", "needed": "amount"},
    Happening.CORE_HIT: {"turns": "amount"},
    Happening.ORDERS: {"amount": "amount"},
    Happening.SPENDS: {"amount": "amount"},
    Happening.SOAKS: {"damage": "amount"},
    Happening.CHANGES: {"value": "amount", "was": "count"},
    Happening.REACTS: {"radius": "distance"},
    Happening.BURSTS: {"radius": "distance", "strength": "count"},
    Happening.REGROWS: {"boxes": "amount"},
    Happening.SYSTEM_HITS: {"hits": "detail", "lost_on": "amount"},
}
_FLAGS = {
    Happening.ARRIVES: "by_jump",
    Happening.ROLLS: "inverted",
    Happening.SNIPES: "hits",
}


def _place(unit: Ship | Flight | Feature | Mine) -> list[float]:
    return [round(unit.x, 3), round(unit.y, 3)]


def _heading(ship: Ship) -> Facts:
    """Under vector movement a course may lie between clock points."""
    hours = math.atan2(ship.course_x, ship.course_y) * 6 / math.pi
    course = round(hours, 3) % 12 or 12 if ship.is_vector else ship.course
    return {"course": round(course, 3), "facing": ship.facing, "speed": ship.speed}


class Narrator:
    """Hand `watch` each phase as it ends. What a doctrine prints should go to `printed`."""

    def __init__(self, stepped: SteppedBattle) -> None:
        self._stepped, self._battle = stepped, stepped.state
        self._sides = [force.name for force in stepped.setup.forces]
        self._places: dict[int, list[float]] = {}
        self._frames: dict[int, Facts] = {}
        self._has_begun = False
        rules = stepped.setup.rules
        self._on_systems = {
            rule.label(*arm)
            for name, rule in rules.weapons.items()
            if rule.harms == "systems"
            for arm in arms_of(name, rules)
        }
        self.events: list[Facts] = []
        self.printed = io.StringIO()

    @property
    def frames(self) -> list[Facts]:
        """The deployment as turn 0, then the end of each turn."""
        return list(self._frames.values())

    def watch(self, ended: Phase) -> None:
        battle, phase = self._battle, ended.name
        when = {"turn": battle.turn, "phase": phase}
        lines = self.printed.getvalue().splitlines()
        if len(lines) > _MOST_PRINTED:
            lines[_MOST_PRINTED:] = [f"({len(lines) - _MOST_PRINTED:,} more lines)"]
        self.events += [when | {"type": "prints", "text": line} for line in lines]
        self.printed.seek(0)
        self.printed.truncate()
        self.events += [when | self._event(entry) for entry in ended.log]
        # Until the first orders have been written, the ships are only being set out.
        turn = battle.turn if self._has_begun else 0
        self._has_begun |= phase not in ("arrivals", "events")
        if ended.log or turn not in self._frames or phase == "strikes":
            self._frames[turn] = self._frame(turn)

    def ships(self) -> list[Facts]:
        """What does not change about each ship."""
        arcs = self._stepped.setup.rules.arcs
        return [
            self._who(ship_id)
            | {
                "design": placed.build.name,
                "kind": placed.build.design.kind,
                "mass": placed.build.design.mass,
                "points": placed.build.price.points_with_fighters,
                "rows": list(placed.build.rows),
                "armour": placed.build.armour_boxes,
                "plates": [
                    {"layer": plate.layer, "arcs": list(plate.arcs), "boxes": plate.boxes}
                    for plate in placed.build.plates
                ],
                "gauges": [
                    {"name": gauge.name, "most": gauge.most}
                    | {"system": self._system(ship_id, kept.system), "is_order": kept.is_order}
                    for gauge, kept in zip(placed.build.gauges, self._battle.ships[ship_id].gauges, strict=True)
                ],
                "systems": [
                    {
                        "name": part.label,
                        "role": Role(part.fit.role).word,
                        "arcs": [arc for at, arc in enumerate(arcs) if part.arcs >> at & 1],
                        "reach": part.fit.reach if part.fires_at_ships else 0,
                    }
                    for part in self._stepped.parts[ship_id]
                ],
            }
            for ship_id, placed in enumerate(self._stepped.placed)
        ]

    def flights(self) -> list[Facts]:
        return [
            self._who(flight.id)
            | {"kind": Kind(flight.craft.kind).word, "ace": flight.has_ace}
            | {"blast_radius": flight.craft.area.radius}
            for flight in self._battle.flights
        ]

    def terrain(self) -> list[Facts]:
        return [
            {"kind": Terrain(feature.kind).word, "radius": round(feature.radius, 3)}
            for feature in self._battle.rules.terrain
        ]

    def scores(self) -> dict[str, float] | None:
        sides = zip(self._sides, self._battle.sides, strict=True)
        return {name: side.survey.score for name, side in sides if side.goal.is_scored} or None

    def _who(self, unit_id: int) -> Facts:
        name = self._stepped.names[unit_id]
        if unit_id >= len(self._stepped.placed):
            name = name.replace(" fighters ", " fighter group ")
        return {
            "id": unit_id,
            "name": name,
            "side": self._sides[self._stepped.unit(unit_id).side.number],
        }

    def _system(self, ship_id: int, number: int) -> str | None:
        return None if number == NOBODY else self._stepped.parts[ship_id][number].label

    def _other(self, role: str, unit_id: int) -> Facts:
        known = self._who(unit_id) | {"at": _place(self._stepped.unit(unit_id))}
        return {role: known.pop("name")} | {f"{role}_{key}": item for key, item in known.items()}

    def _event(self, entry: Entry) -> Facts:
        happening, unit = Happening(entry.happening), self._stepped.unit(entry.actor)
        event = {"type": happening.word, **self._who(unit.id), "at": _place(unit)}
        event |= {key: getattr(entry, f) for key, f in _EXTRA_FIELDS.get(happening, {}).items()}
        if flag := _FLAGS.get(happening):
            event[flag] = bool(entry.amount)
        if entry.target != NOBODY:
            event |= self._other("target", entry.target)
        match happening:
            case Happening.ARRIVES | Happening.MOVES | Happening.WARMS_UP:
                ship = self._battle.ships[unit.id]
                event |= _heading(ship)
                if ship.is_vector and happening is Happening.MOVES:
                    event |= self._vector_move(ship)
                elif event.get("turned"):
                    event["via"] = [round(at, 3) for at in self._stepped.midway(ship.id)[:2]]
            case Happening.FIRES:
                result = "damage" if entry.target < len(self._battle.ships) else "kills"
                event |= {"weapon": self._stepped.weapons[entry.detail], result: entry.amount}
                event["range"] = round(entry.distance, 3)
                if result == "damage" and event["weapon"] in self._on_systems:
                    event["on_systems"] = True
            case Happening.LOSES | Happening.REPAIRS | Happening.CORE_HIT | Happening.RECOVERS:
                part = self._stepped.parts[unit.id][entry.detail]
                event |= {"system": part.label, "system_number": entry.detail}
            case Happening.LAUNCHES | Happening.LANDS:
                event |= self._other("carrier", entry.detail)
            case Happening.LEAVES | Happening.LOST:
                event["fate"] = Fate(entry.detail).word
            case Happening.HARMED:
                event["cause"] = self._stepped.weapons[entry.detail]
            case Happening.LAYS | Happening.SWEEPS | Happening.SETS_OFF:
                event |= {"mine": entry.detail, "mine_at": _place(self._battle.mines[entry.detail])}
            case Happening.ORDERS | Happening.SPENDS | Happening.SOAKS | Happening.CHANGES:
                event["gauge"] = self._stepped.placed[unit.id].build.gauges[entry.detail].name
                event["system"] = self._system(unit.id, self._battle.ships[unit.id].gauges[entry.detail].system)
            case Happening.REACTS:
                event["system"] = self._system(unit.id, entry.detail)
            case Happening.THRESHOLD if entry.detail:
                event["system"] = self._system(unit.id, entry.detail - 1)
            case Happening.BURSTS:
                event |= {"weapon": self._stepped.weapons[entry.detail], "length": entry.amount / 1000}
            case Happening.SNIPES:
                event["system"] = self._stepped.parts[entry.target][entry.detail].label
        if happening in (Happening.MOVES, Happening.WARMS_UP, Happening.FLIES):
            event["from"] = self._places.get(unit.id, _place(unit))
        if happening in (Happening.ARRIVES, Happening.MOVES, Happening.WARMS_UP, Happening.FLIES):
            self._places[unit.id] = event["at"]
        elif happening is Happening.LAUNCHES:
            self._places[unit.id] = event["carrier_at"]
        return event

    def _vector_move(self, ship: Ship) -> Facts:
        before = self._frames[max(self._frames)]["ships"][ship.id]
        return {
            "order": self._stepped.as_written(ship.id),
            "turned": (ship.facing - before["facing"] + 5) % 12 - 5,
            "accelerated": ship.speed - before["speed"],
        }

    def _frame(self, turn: int) -> Facts:
        flights = [flight for flight in self._battle.flights if flight.in_play]
        self._places |= {flight.id: _place(flight) for flight in flights}
        return {
            "turn": turn,
            "ships": [self._ship_state(ship) for ship in self._battle.ships],
            "flights": [
                {"id": f.id, "at": _place(f), "course": f.course, "size": f.size} for f in flights
            ],
            "terrain": [_place(feature) for feature in self._battle.rules.terrain],
            "mines": [
                {"id": mine.id, "at": _place(mine), "side": name, "reach": side.mine.reach}
                for name, side in zip(self._sides, self._battle.sides, strict=True)
                for mine in side.mines
            ],
        }

    def _ship_state(self, ship: Ship) -> Facts:
        systems = list(ship.systems)
        return {
            "id": ship.id,
            "at": _place(ship),
            **_heading(ship),
            "inverted": ship.is_inverted,
            "fate": "in-play" if ship.in_play else Fate(ship.fate).word,
            "damage": min(ship.damage, ship.design.hull),
            "armour": ship.armour,
            "plates": [plate.boxes for plate in ship.record.plates],
            "gauges": [gauge.value for gauge in ship.gauges],
            "thrust": ship.thrust,
            "parties": ship.parties,
            "lost": [system.number for system in systems if not system.working],
            "spent": [s.number for s in systems if s.working and s.shots == 0],
        }
