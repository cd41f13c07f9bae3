"""A replay as one web page that needs no other file and no network."""

from ftsim.display.account import account, heading, verdict
from ftsim.display.rendering import render
from ftsim.display.tracks import bounds_of, colours_of
from ftsim.engine.terms import LOST_FATES
from ftsim.replays.replay import Replay


def viewer_html(replay: Replay) -> str:
    colours = colours_of(replay)
    lines = [line._asdict() | {"follows": line.is_consequence} for line in account(replay)]
    data = replay.to_json() | {"log": lines, "bounds": bounds_of(replay), "colours": colours}
    data["lost_fates"] = LOST_FATES
    return render(
        "viewer.html",
        replay=replay,
        heading=heading(replay),
        verdict=verdict(replay),
        colour=colours.get(replay.winner or "", "plain"),
        data=data,
    )
