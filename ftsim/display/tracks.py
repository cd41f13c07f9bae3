"""A replay's tracks as a still picture, and the geometry that the viewer shares."""

import math
import textwrap
from collections import defaultdict
from typing import NamedTuple

from ftsim.display.account import heading, verdict
from ftsim.display.rendering import render
from ftsim.engine.terms import LOST_FATES
from ftsim.replays.frames import Facts
from ftsim.replays.replay import Replay

_MOST_WIDTH, _MOST_HEIGHT, _LEAST_WIDTH, _MARGIN = 820, 760, 640, 40
_LEAST_SPAN = 24
_MOST_LABELS = 40
_LETTER, _LINE = 6.0, 13
"""The size of a label's letters, in pixels."""

type Pixel = tuple[float, float]


class Bounds(NamedTuple):
    west: float
    south: float
    east: float
    north: float


def bounds_of(replay: Replay) -> Bounds:
    """The table and all that happened, with a margin."""
    places = [event["at"] for event in replay.events if "at" in event] or [[0, 0]]
    places += [at for frame in replay.frames[:1] for at in frame["terrain"]]
    if replay.table:
        places += [[0, 0], [replay.table["width"], replay.table["height"]]]
    xs, ys = zip(*places, strict=True)
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    least = max(_LEAST_SPAN, max(width, height) / 3)
    x, y = (max(least - span, 0.06 * max(width, height)) / 2 for span in (width, height))
    return Bounds(min(xs) - x, min(ys) - y, max(xs) + x, max(ys) + y)


def colours_of(replay: Replay) -> dict[str, str]:
    """Blue for the first side and red for the second, unless their names say otherwise."""
    first, second = replay.doctrines
    swapped = first.lower() == "red" or second.lower() == "blue"
    return dict(zip((first, second), ("red", "blue") if swapped else ("blue", "red"), strict=True))


def tracks_svg(replay: Replay) -> str:
    bounds, colours = bounds_of(replay), colours_of(replay)
    across, up = bounds.east - bounds.west, bounds.north - bounds.south
    scale = min(_MOST_WIDTH / across, _MOST_HEIGHT / up)
    width = max(_LEAST_WIDTH, round(across * scale) + 2 * _MARGIN)
    captions = [
        line
        for text in (verdict(replay), heading(replay))
        for line in textwrap.wrap(text, width // 7)
    ]
    left, top = (width - across * scale) / 2, 52 + 18 * len(captions)

    def pixel(at: list[float]) -> Pixel:
        x, y = left + (at[0] - bounds.west) * scale, top + (bounds.north - at[1]) * scale
        return round(x, 1), round(y, 1)

    tracks = [
        {
            "colour": colours[events[0]["side"]],
            "is_ship": events[0]["id"] < len(replay.ships),
            "points": [pixel(e[key]) for e in events for key in ("from", "via", "at") if key in e],
            "stops": [pixel(event["at"]) for event in events],
        }
        for events in _journeys(replay)
    ]
    ships = [
        {**ship, **state, "at": pixel(state["at"]), "colour": colours[ship["side"]]}
        for ship, state in zip(replay.ships, replay.frames[-1]["ships"], strict=True)
        if state["fate"] not in ("not-arrived", "left-out")
    ]
    starts = [(e, pixel(e["at"])) for e in replay.events if e["type"] == "arrives"]
    shots = {
        (pixel(event["at"]), pixel(event["target_at"]), colours[event["side"]]): None
        for event in replay.events
        if event["type"] == "fires" and "damage" in event
    }
    table = replay.table and (pixel([0, replay.table["height"]]), pixel([replay.table["width"], 0]))
    terrain = [
        (feature["kind"], pixel(at), round(feature["radius"] * scale, 1))
        for feature, at in zip(replay.terrain, replay.frames[-1]["terrain"], strict=True)
    ]
    mines = {
        mine["id"]: (pixel(mine["at"]), colours[mine["side"]])
        for frame in replay.frames
        for mine in frame["mines"]
    }
    ruler = _round_length(across / 5)
    bottom = round(top + up * scale)
    return render(
        "tracks.svg",
        title=replay.scenario,
        captions=captions,
        width=width,
        bottom=bottom,
        colours=colours,
        table=table,
        terrain=terrain,
        mines=list(mines.values()),
        lost=LOST_FATES,
        tracks=tracks,
        shots=list(shots),
        ships=ships,
        starts=[(at, colours[event["side"]]) for event, at in starts],
        labels=_labels(ships, width) if len(ships) <= _MOST_LABELS else [],
        ruler=(ruler, round(ruler * scale, 1)),
    )


def _journeys(replay: Replay) -> list[list[Facts]]:
    """The moves of each ship, and of each flight from one launch."""
    journeys: dict[tuple[int, int], list[Facts]] = defaultdict(list)
    launches: dict[int, int] = defaultdict(int)
    for event in replay.events:
        if event["type"] == "launches":
            launches[event["id"]] += 1
        elif "from" in event:
            journeys[event["id"], launches[event["id"]]].append(event)
    return list(journeys.values())


def _round_length(most: float) -> float:
    power = 10.0 ** math.floor(math.log10(most))
    return max(step * power for step in (1, 2, 5) if step * power <= most)


def _labels(ships: list[Facts], width: int) -> list[Facts]:
    """Each name as near its ship as it can lie without covering a ship or another name."""
    taken = [(x - 8, y - 8, 16.0, 16.0) for x, y in (ship["at"] for ship in ships)]
    labels = []
    for ship in ships:
        (x, y), length = ship["at"], _LETTER * len(ship["name"]) + 4
        boxes = [
            (x + gap if to_right else x - gap - length, y - _LINE / 2 + rise * _LINE, length, _LINE)
            for gap in (11, 30, 55, 85, 120)
            for rise in range(-8, 9)
            for to_right in (True, False)
        ]
        boxes.sort(key=lambda box: math.dist((x, y), _nearest_end(box, x)))
        on_page = [box for box in boxes if 0 <= box[0] <= width - length]
        box = next((b for b in on_page if not any(_overlap(b, other) for other in taken)), boxes[0])
        taken.append(box)
        labels.append({**ship, "end": _nearest_end(box, x), "to_right": box[0] > x})
    return labels


type _Box = tuple[float, float, float, float]


def _nearest_end(box: _Box, x: float) -> Pixel:
    return round(box[0] if box[0] > x else box[0] + box[2], 1), round(box[1] + box[3] / 2, 1)


def _overlap(one: _Box, other: _Box) -> bool:
    return all(one[i] < other[i] + other[i + 2] and other[i] < one[i] + one[i + 2] for i in (0, 1))
