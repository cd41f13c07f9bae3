"""A replay told in words, as a player would note down the game."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, pairwise
from operator import itemgetter
from typing import NamedTuple

from ftsim.display.story import story_of
from ftsim.model.reading.limits import MOST_TURNS
from ftsim.output.figures import score
from ftsim.replays.frames import Facts
from ftsim.replays.replay import Replay

_PHASES = {
    "arrivals": "Arrivals",
    "events": "Events",
    "orders": "Orders",
    "missiles": "Missiles",
    "movement": "Movement",
    "fighters": "Fighters",
    "fighters-again": "Fighters' second move",
    "targets": "Attack runs",
    "dogfights": "Dogfights",
    "point-defence": "Point defence",
    "fire": "Fire",
    "strikes": "Strikes",
    "repairs": "Damage control",
    "following": "Screens",
    "barring": "Attack runs",
    "core": "Core systems",
    "turn-start": "Start of the turn",
    "after-movement": "Movement",
    "bursts": "Strikes",
    "after-strikes": "Checks after the strikes",
    "after-fire": "Checks after the fire",
    "turn-end": "End of the turn",
}
_DEPARTURES = {
    "left-the-table": "leaves the table",
    "exited": "gets away",
    "jumped": "jumps to FTL",
    "withdrawn": "withdraws",
    "struck": "strikes its colours",
    "adrift": "loses life support, and is a drifting hulk",
    "blown-up": "blows up as its power core goes",
    "wrecked": "is wrecked on an asteroid",
}
_HARMS = {"mine": "the mine", "dust": "the dust", "meteors": "meteors", "jump": "a jump"}
_HARMS["explosion"] = "that"
_REASONS = {
    "score": "it scored more, {scores}",
    "no-ships": "{loser} has no ships left",
    "exit": "it got its ships out",
    "exit-stopped": "{loser} did not get its ships out",
    "target-destroyed": "{loser} lost what it had to keep",
    "target-fled": "a ship that {loser} had to protect has fled",
    "losses": "time ran out, and {loser} had lost a larger share of its points",
    "broke": "{loser} broke under its losses",
    "held-out": "it held out",
    "points": "{loser} lost more points",
}
_DRAWS = {
    "no-ships": "neither side has any ships left",
    "exit": "both sides got their ships out",
    "points": "the points are level",
    "score": "the scores are level",
    "time-out": "time ran out",
}
_THE_END: list[Facts] = [{}]
_WHOSE = itemgetter("turn", "phase", "id")
_CONSEQUENCES = (
    *("damaged", "threshold", "loses", "loses-parties", "destroyed", "shot-down"),
    *("lost", "harmed", "dodges", "core-hit", "soaks", "reacts", "system-hits"),
)


class Line(NamedTuple):
    turn: int
    phase: str
    """As a heading."""
    type: str
    side: str
    """Empty for what a doctrine printed."""
    text: str
    units: tuple[int, ...]
    """The ids of the ships and flights that it is about."""

    @property
    def is_consequence(self) -> bool:
        return self.type in _CONSEQUENCES


def heading(replay: Replay) -> str:
    sides = " against ".join(f"{side} ({name})" for side, name in replay.doctrines.items())
    return f"{sides}, under {replay.rules}. Seed {replay.seed}, battle {replay.battle}."


def verdict(replay: Replay) -> str:
    if replay.reason is None:
        return f"Stopped on turn {replay.turns} by a fault in a doctrine."
    if replay.winner is None:
        why = _DRAWS.get(replay.reason, "both sides are beaten")
        return f"A draw on turn {replay.turns}: {why}."
    loser = next(side for side in replay.doctrines if side != replay.winner)
    scores = sorted((replay.scores or {}).values(), reverse=True)
    why = _REASONS[replay.reason].format(loser=loser, scores=" to ".join(map(score, scores)))
    return f"{replay.winner} wins on turn {replay.turns}: {why}."


def account(replay: Replay) -> list[Line]:
    lines = []
    for events, following in pairwise([*_sentences(replay.events), _THE_END]):
        first = events[0]
        units = [first[key] for key in ("id", "target_id") if key in first]
        text = _sentence(events, replay)
        if first["type"] in ("threshold", "system-hits") and not _is_lost_to(first, following[0]):
            text = f"{text[:-1]}, and loses nothing."
        is_deployment = first["type"] == "arrives" and first["turn"] == 1 and not first["by_jump"]
        lines.append(
            Line(
                0 if is_deployment else first["turn"],
                "Deployment" if is_deployment else _PHASES[first["phase"]],
                first["type"],
                first.get("side", ""),
                text,
                tuple(units),
            )
        )
    return lines


def _is_lost_to(check: Facts, event: Facts) -> bool:
    return event.get("type") in ("loses", "loses-parties") and event["id"] == check["id"]


def as_text(replay: Replay) -> str:
    """The whole account, ending with how each ship stands and who won."""
    text = [replay.scenario, heading(replay)]
    if on_table := [f"    {line}" for line in _table(replay)]:
        text += ["", "On the table", *on_table]
    for turn, in_turn in groupby(account(replay), lambda line: line.turn):
        text += ["", f"Turn {turn}"] if turn else [""]
        for phase, lines in groupby(in_turn, lambda line: line.phase):
            text.append(f"  {phase}" if turn else phase)
            text += [f"    {'  ' * line.is_consequence}{line.text}" for line in lines]
    text += ["", "At the end"]
    for ship, state in zip(replay.ships, replay.frames[-1]["ships"], strict=True):
        text.append(f"    {ship['side']} {ship['name']}: {_condition(ship, state)}")
    return "\n".join([*text, "", *story_of(replay).sentences, verdict(replay)])


def _table(replay: Replay) -> Iterator[str]:
    start = replay.frames[0]
    for piece, (x, y) in zip(replay.terrain, start["terrain"], strict=True):
        yield f"{piece['kind']} at ({x:.1f}, {y:.1f}), radius {piece['radius']:.1f}."
    for mine in start["mines"]:
        yield "{} mine at ({:.1f}, {:.1f}).".format(mine["side"], *mine["at"])


def _condition(ship: Facts, state: Facts) -> str:
    if state["fate"] != "in-play":
        return str(state["fate"]).replace("-", " ").replace("exited", "got away")
    hull = sum(ship["rows"])
    lost = [ship["systems"][number]["name"] for number in state["lost"]]
    lost += [f"half its {ship['systems'][number]['name']}" for number in state["halved"]]
    text = f"{hull - state['damage']} of {hull} hull"
    for gauge, value in zip(ship["gauges"], state["gauges"], strict=True):
        text += f", {gauge['name']} {value} of {gauge['most']}" * (not gauge["is_order"])
    return f"{text}; lost {_listed(lost)}" if lost else text


def _sentences(events: list[Facts]) -> list[list[Facts]]:
    runs: list[list[Facts]] = []
    for event in events:
        if runs and _continues(runs[-1][0], event):
            runs[-1].append(event)
        else:
            runs.append([event])
    return runs


def _continues(first: Facts, event: Facts) -> bool:
    """One ship's fire on one target is told as a whole, with the harm that it did."""
    if first["type"] == "fires" and event["type"] in ("damaged", "shot-down", "soaks"):
        return bool(event["id"] == first["target_id"] and event["phase"] == first["phase"])
    if event["type"] != first["type"] or event["type"] not in ("fires", "loses", "loses-parties"):
        return False
    return _WHOSE(event) == _WHOSE(first) and event.get("target_id") == first.get("target_id")


def _sentence(events: list[Facts], replay: Replay) -> str:
    event = events[0]
    if event["type"] == "prints":
        return f"> {event['text']}"
    return f"{event['side']} {event['name']} {_deed(events, replay)}."


def _deed(events: list[Facts], replay: Replay) -> str:
    event = events[0]
    at = "({:.1f}, {:.1f})".format(*event["at"])
    match event["type"]:
        case "arrives":
            verb = "jumps in" if event["by_jump"] else "starts" if event["turn"] == 1 else "arrives"
            return f"{verb} at {at}, {_heading(event, replay)}"
        case "moves" if replay.is_vector:
            order = f"orders {event['order']}" if event["order"] else "drifts"
            return f"{order}: to {at}, {_heading(event, replay)}"
        case "moves" if event["speed"] == event["turned"] == event["accelerated"] == 0:
            return f"lies still at {at}, facing {event['course']}"
        case "moves":
            return f"{_order(event)}: to {at}, {_heading(event, replay)}"
        case "warms-up":
            return f"warms up its FTL drive, and coasts to {at}"
        case "leaves" | "lost":
            return _DEPARTURES[event["fate"]]
        case "fires":
            return _fire(events, replay)
        case "damaged":
            return f"takes {event['damage']}, with {event['hull_left']} hull left"
        case "threshold" if "system" in event:
            return f"checks its {event['system']}, which fails on {event['lost_on']}+"
        case "threshold":
            return f"makes a threshold check, failing on {min(6, event['lost_on'])}+"
        case "loses":
            return f"loses {_listed([_loss(one) for one in events])}"
        case "loses-parties":
            parties = sum(one["parties"] for one in events)
            return f"loses {_count(parties, 'repair party', 'repair parties')}"
        case "destroyed":
            return "is destroyed"
        case "repairs":
            crew = _count(event["parties"], "party", "parties")
            return f"repairs its {event['system']} with {crew}"
        case "orders" | "spends" | "changes" | "soaks":
            return _gauge_deed(events)
        case "bursts":
            return _burst(event, at)
        case _ if event["id"] < len(replay.ships):
            return _optional_deed(event, at)
        case _:
            return _flight_deed(event, at, replay)


def _heading(event: Facts, replay: Replay) -> str:
    text = f"course {round(event['course'], 1) or 12:g}, speed {event['speed']}"
    return f"{text}, facing {event['facing']}" if replay.is_vector else text


def _burst(event: Facts, at: str) -> str:
    radius, weapon = event["radius"], event["weapon"]
    if event["length"]:
        return f"sweeps a strip {2 * radius:g} wide with its {weapon}"
    if "target" in event:
        return f"catches all within {radius:g} of {event['target']} with its {weapon}"
    return f"bursts at {at}, at strength {event['strength']}, on all within {radius:g}"


def _gauge_deed(events: list[Facts]) -> str:
    event = events[0]
    of = f" of its {event['system']}" * bool(event["system"])
    match event["type"]:
        case "orders":
            return f"orders {event['gauge']} {event['amount']}{of.replace(' of', ' for', 1)}"
        case "spends":
            return f"fires its {event['system']} with {event['gauge']} {event['amount']}"
        case "soaks":
            return f"takes {sum(each['damage'] for each in events)} on the {event['gauge']}{of}"
        case _:
            on = of.replace(" of", " on", 1)
            return f"now has {event['gauge']} {event['value']}{on}, from {event['was']}"


def _optional_deed(event: Facts, at: str) -> str:
    match event["type"]:
        case "reacts":
            in_system = f" in its {event['system']}" * bool(event["system"])
            return f'sets off the rule "{event["reaction"]}"{in_system}'
        case "mends":
            return f"mends {_count(event['boxes'], 'box', 'boxes')} of hull"
        case "regrows":
            return f"regrows {_count(event['boxes'], 'box', 'boxes')} of armour"
        case "system-hits":
            hits = _count(event["hits"], "hit", "hits")
            return f"rolls for {hits} on its systems, failing on {event['lost_on']}+"
        case "harmed":
            return f"suffers {event['damage'] or 'no'} damage from {_HARMS[event['cause']]}"
        case "dodges":
            return f"dodges an asteroid, needing {event['needed']}+"
        case "no-lock":
            return f"cannot lock on to {event['target_side']} {event['target']} through the dust"
        case "rolls":
            return "rolls over" if event["inverted"] else "rolls upright"
        case "lays" | "sweeps" | "sets-off":
            return "{} a mine at ({:.1f}, {:.1f})".format(
                event["type"].replace("-", " "), *event["mine_at"]
            )
        case "core-hit":
            return _core_hit(event["system"], event["turns"])
        case "recovers":
            return "is under control again"
        case _:
            return f"fails to jump, and coasts on to {at}"


def _core_hit(system: str, turns: int) -> str:
    if system == "power-core":
        return "may blow up at the end of each turn"
    length = "the rest of the battle" if turns >= MOST_TURNS else _count(turns, "turn", "turns")
    return f"is out of control for {length}" if system == "bridge" else f"has air for {length}"


def _flight_deed(event: Facts, at: str, replay: Replay) -> str:
    kind = replay.flights[event["id"] - len(replay.ships)]["kind"]
    match event["type"]:
        case "launches" if kind == "salvos":
            return f"is fired from {event['carrier']} at the point {at}"
        case "launches":
            strength = f", {event['size']} strong" if kind == "fighters" else ""
            return f"launches from {event['carrier']}{strength}"
        case "flies":
            return f"flies to {at}"
        case "lands":
            return f"lands on {event['carrier']}, {event['size']} strong"
        case "targets":
            return f"goes for {event['target_side']} {event['target']}"
        case "shot-down" if event["size"]:
            return f"loses {event['kills']}, with {event['size']} left"
        case "shot-down":
            return "is wiped out" if kind == "fighters" else "is shot down"
        case "screens":
            return f"screens {event['target']}"
        case "presses-on":
            return "presses on with its attack"
        case "snipes":
            result = "hits" if event["hits"] else "misses"
            return f"has its ace aim at the {event['system']} of {event['target']}, and he {result}"
        case "aborts":
            return "loses its nerve and breaks off"
        case _:
            return "finds no target" if kind == "salvos" else "runs out of fuel"


def _order(event: Facts) -> str:
    def parts() -> Iterator[str]:
        if turn := event["turned"]:
            yield f"turns {abs(turn)} to {'starboard' if turn > 0 else 'port'}"
        if change := event["accelerated"]:
            yield f"{'accelerates' if change > 0 else 'slows'} by {abs(change)}"

    return " and ".join(parts()) or "holds its course"


def _fire(events: list[Facts], replay: Replay) -> str:
    first, last = events[0], events[-1]
    shots = [event for event in events if event["type"] == "fires"]
    target = f"{first['target_side']} {first['target']} at range {first['range']:.1f}"
    if "damage" in first:
        jolts = sum(shot["damage"] for shot in shots if shot.get("on_systems"))
        total = sum(shot["damage"] for shot in shots) - jolts
        result = f"{total or 'no'} damage"
        through = sum(event["damage"] for event in events if event["type"] == "damaged")
        soaked = sum(event["damage"] for event in events if event["type"] == "soaks")
        if soaked:
            result += f" ({soaked} soaked, {through or 'none'} to the hull)"
        elif through != total:
            result += f" ({through or 'none'} to the hull)"
        result += f", {_count(jolts, 'hit', 'hits')} on its systems" * bool(jolts)
        if last.get("hull_left"):
            result += f", {last['hull_left']} hull left"
    else:
        hits = [event for event in events if event["type"] == "shot-down"]
        kills = sum(hit["kills"] for hit in hits)
        left = f"{kills} shot down, {hits[-1]['size'] or 'none'} left" if hits else ""
        result = left or "no kills"
    if first["id"] < len(replay.ships):
        return f"fires {_listed([shot['weapon'] for shot in shots])} on {target}: {result}"
    strength = f", {first['shots']} strong" if first["shots"] > 1 else ""
    return f"attacks {target}{strength}: {result}"


def _loss(event: Facts) -> str:
    is_first_drive_hit = event["system"] == "drive" and event["hits"] == 1
    return "half its drive" if is_first_drive_hit else str(event["system"])


def _count(number: int, one: str, many: str) -> str:
    return f"{number} {one if number == 1 else many}"


def _listed(names: list[str]) -> str:
    return ", ".join(f"{n} x {name}" if n > 1 else name for name, n in Counter(names).items())
