"""Turning the log and state of one battle into plain values, phase by phase."""

import io

from ftsim.dice.armoury import arms_of
from ftsim.engine.state import Entry, Ship
from ftsim.engine.stepping import Phase, SteppedBattle
from ftsim.engine.terms import NOBODY, Fate, Happening, Kind, Role, Terrain
from ftsim.model.rules.gauges import Remembering
from ftsim.replays.frames import Facts, Filming, heading_of, place_of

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
    Happening.MENDS: {"boxes": "amount"},
    Happening.REGROWS: {"boxes": "amount"},
    Happening.SYSTEM_HITS: {"hits": "detail", "lost_on": "amount"},
}
_HAPPENINGS = {each.value: (each, each.word) for each in Happening}
_ROLES = {
    role: (role, f"{role}_id", f"{role}_side", f"{role}_at") for role in ("target", "carrier")
}
_FLAGS = {
    Happening.ARRIVES: "by_jump",
    Happening.ROLLS: "inverted",
    Happening.SNIPES: "hits",
}


class Narrator:
    """Hand `watch` each phase as it ends. What a doctrine prints should go to `printed`."""

    def __init__(self, stepped: SteppedBattle) -> None:
        self._stepped, self._battle = stepped, stepped.state
        self._sides = [force.name for force in stepped.setup.forces]
        self._ships = list(self._battle.ships)
        self._who = [self._named(unit_id) for unit_id in range(len(stepped.units))]
        self._at: dict[int, list[float]] = {}
        """Where units are now, as far as this phase has asked."""
        self._places: dict[int, list[float]] = {}
        """Where each last came to rest."""
        self._filming = Filming(stepped)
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

    def frames(self) -> list[Facts]:
        """The deployment as turn 0, then the end of each turn, however far the last one got."""
        if self._filming.is_behind:
            self._filming.take(self._battle.turn)
        return list(self._filming.frames.values())

    def watch(self, ended: Phase) -> None:
        battle, phase = self._battle, ended.name
        when = {"turn": battle.turn, "phase": phase}
        lines = self.printed.getvalue().splitlines()
        if len(lines) > _MOST_PRINTED:
            lines[_MOST_PRINTED:] = [f"({len(lines) - _MOST_PRINTED:,} more lines)"]
        self.events += [when | {"type": "prints", "text": line} for line in lines]
        self.printed.seek(0)
        self.printed.truncate()
        self._at.clear()
        events = [self._event(entry, when) for entry in ended.log]
        self.events += events
        self._filming.notice(events)
        if ended.ends_turn or phase == "following" or not self._has_begun:
            self._places |= {f.id: place_of(f) for f in battle.flights if f.in_play}
        self._has_begun |= phase != "arrivals"
        if not (self._has_begun and self._filming.frames):
            self._filming.take(0)
        if ended.ends_turn:
            self._filming.take(battle.turn)

    def ships(self) -> list[Facts]:
        """What does not change about each ship."""
        arcs = self._stepped.setup.rules.arcs
        return [
            self._who[ship_id]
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
                    for gauge, kept in zip(
                        placed.build.gauges, self._ships[ship_id].gauges, strict=True
                    )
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
            self._who[flight.id]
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

    def _named(self, unit_id: int) -> Facts:
        name, side = self._stepped.names[unit_id], self._stepped.units[unit_id].side.number
        if unit_id >= len(self._ships):
            name = name.replace(" fighters ", " fighter group ")
        return {"id": unit_id, "name": name, "side": self._sides[side]}

    def _place(self, unit_id: int) -> list[float]:
        if unit_id not in self._at:
            self._at[unit_id] = place_of(self._stepped.units[unit_id])
        return self._at[unit_id]

    def _system(self, ship_id: int, number: int) -> str | None:
        return None if number == NOBODY else self._stepped.parts[ship_id][number].label

    def _other(self, role: str, unit_id: int) -> Facts:
        who, (name, number, side, at) = self._who[unit_id], _ROLES[role]
        return {name: who["name"], number: unit_id, side: who["side"], at: self._place(unit_id)}

    def _event(self, entry: Entry, when: Facts) -> Facts:
        (happening, word), actor, target = _HAPPENINGS[entry.happening], entry.actor, entry.target
        event = {**when, "type": word, **self._who[actor], "at": self._place(actor)}
        for key, field in _EXTRA_FIELDS.get(happening, {}).items():
            event[key] = getattr(entry, field)
        if flag := _FLAGS.get(happening):
            event[flag] = bool(entry.amount)
        if target != NOBODY:
            event |= self._other("target", target)
        match happening:
            case Happening.ARRIVES | Happening.MOVES | Happening.WARMS_UP:
                ship = self._ships[actor]
                event |= heading_of(ship)
                if ship.is_vector and happening is Happening.MOVES:
                    event |= self._vector_move(ship)
                elif event.get("turned"):
                    event["via"] = [round(at, 3) for at in self._stepped.midway(ship.id)[:2]]
            case Happening.FIRES:
                result = "damage" if target < len(self._ships) else "kills"
                event["weapon"], event[result] = self._stepped.weapons[entry.detail], entry.amount
                event["range"] = round(entry.distance, 3)
                if result == "damage" and event["weapon"] in self._on_systems:
                    event["on_systems"] = True
            case Happening.LOSES | Happening.REPAIRS | Happening.CORE_HIT | Happening.RECOVERS:
                part = self._stepped.parts[actor][entry.detail]
                event |= {"system": part.label, "system_number": entry.detail}
            case Happening.LAUNCHES | Happening.LANDS:
                event |= self._other("carrier", entry.detail)
            case Happening.LEAVES | Happening.LOST:
                event["fate"] = Fate(entry.detail).word
            case Happening.HARMED:
                event["cause"] = self._stepped.weapons[entry.detail]
            case Happening.LAYS | Happening.SWEEPS | Happening.SETS_OFF:
                event |= {
                    "mine": entry.detail,
                    "mine_at": place_of(self._battle.mines[entry.detail]),
                }
            case Happening.ORDERS | Happening.SPENDS | Happening.SOAKS | Happening.CHANGES:
                event["gauge"] = self._stepped.placed[actor].build.gauges[entry.detail].name
                event["system"] = self._system(
                    actor, self._ships[actor].gauges[entry.detail].system
                )
            case Happening.REACTS:
                mounts = self._stepped.placed[actor].build.mounts
                holders: list[Remembering] = [self._stepped.setup.rules, *(m.rule for m in mounts)]
                event["reaction"] = [name for each in holders for name in each.reactions][
                    entry.amount
                ]
                event["system"] = self._system(actor, entry.detail)
            case Happening.THRESHOLD if entry.detail:
                event["system"] = self._system(actor, entry.detail - 1)
            case Happening.BURSTS:
                event["weapon"], event["length"] = (
                    self._stepped.weapons[entry.detail],
                    entry.amount / 1000,
                )
            case Happening.SNIPES:
                event["system"] = self._stepped.parts[target][entry.detail].label
        if happening in (Happening.MOVES, Happening.WARMS_UP, Happening.FLIES):
            event["from"] = self._places.get(actor, event["at"])
        if happening in (Happening.ARRIVES, Happening.MOVES, Happening.WARMS_UP, Happening.FLIES):
            self._places[actor] = event["at"]
        elif happening is Happening.LAUNCHES:
            self._places[actor] = event["carrier_at"]
        return event

    def _vector_move(self, ship: Ship) -> Facts:
        before = self._filming.last["ships"][ship.id]
        return {
            "order": self._stepped.as_written(ship.id),
            "turned": (ship.facing - before["facing"] + 5) % 12 - 5,
            "accelerated": ship.speed - before["speed"],
        }
