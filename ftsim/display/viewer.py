"""A replay as one web page that needs no other file and no network."""

from collections import defaultdict
from typing import Any

from ftsim.display.account import account, heading, verdict
from ftsim.display.rendering import render
from ftsim.display.story import story_of
from ftsim.display.tracks import bounds_of, colours_of
from ftsim.engine.terms import LOST_FATES
from ftsim.replays.frames import Facts
from ftsim.replays.replay import Replay

_DRAWN = {"moves", "warms-up", "flies", "fails-to-jump", "launches", "lands", "expires"}
_DRAWN |= {"sets-off", "bursts", "reacts"}
_NEEDED = {"type", "id", "at", "from", "via", "turned", "mine_at", "target_at", "radius", "length"}


def viewer_html(replay: Replay) -> str:
    colours, story = colours_of(replay), story_of(replay)
    turns: list[Facts] = [{**frame, "log": [], "events": []} for frame in replay.frames]
    for line in account(replay):
        told = (line.phase, line.type, line.text, line.units, line.is_consequence)
        turns[line.turn]["log"].append(told)
    for event in replay.events:
        if event["type"] in _DRAWN:
            turns[event["turn"]]["events"].append({k: event[k] for k in _NEEDED & event.keys()})
    for turn, volleys in _volleys(replay).items():
        turns[turn]["volleys"] = list(volleys.values())
    shown = ("doctrines", "table", "terrain", "is_vector", "arcs", "ships", "flights")
    data = {key: getattr(replay, key) for key in shown} | {
        "turns": turns,
        "sides": list(replay.doctrines),
        "strength": story.strength,
        "moments": story.moments,
        "bounds": bounds_of(replay),
        "colours": colours,
        "lost_fates": LOST_FATES,
    }
    return render(
        "viewer/page.html",
        replay=replay,
        heading=heading(replay),
        verdict=verdict(replay),
        sentences=story.sentences,
        colour=colours.get(replay.winner or "", "plain"),
        data=data,
    )


def _volleys(replay: Replay) -> dict[int, dict[tuple[int, int], list[Any]]]:
    """By turn: each firer and target, their places, and the damage or the kills."""
    volleys: dict[int, dict[tuple[int, int], list[Any]]] = defaultdict(dict)
    for shot in replay.events:
        if shot["type"] == "fires":
            pair, own = (shot["id"], shot["target_id"]), volleys[shot["turn"]]
            if pair not in own:
                own[pair] = [*pair, shot["at"], shot["target_at"], 0]
            own[pair][-1] += shot.get("damage", 0) * ("on_systems" not in shot) + shot.get(
                "kills", 0
            )
    return volleys
