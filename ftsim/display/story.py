"""How a battle was won: each side's strength by turn, the turning points, and a few sentences."""

from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, groupby
from typing import NamedTuple

from ftsim.engine.terms import LOST_FATES
from ftsim.model.reading.names import counted, some_of
from ftsim.output.figures import percent
from ftsim.replays.frames import Facts
from ftsim.replays.replay import Replay

_STILL_COUNTS = ("in-play", "exited", "jumped")
_CLEAR = 0.05
"""A lead or a swing, as a share of a side's points, that is worth telling."""


class Moment(NamedTuple):
    turn: int
    text: str


class Story(NamedTuple):
    strength: dict[str, list[float]]
    """By side and turn: its ships' points, each scaled by the share of its hull that is left."""
    moments: list[Moment]
    sentences: list[str]


def story_of(replay: Replay) -> Story:
    strength = {side: [0.0] * len(replay.frames) for side in replay.doctrines}
    arrived = {side: [0.0] * len(replay.frames) for side in replay.doctrines}
    for ship in replay.ships:
        hull, side, has_come = sum(ship["rows"]), ship["side"], False
        for turn, frame in enumerate(replay.frames):
            state = frame["ships"][ship["id"]]
            worth = ship["points"] * (1 - state["damage"] / hull)
            strength[side][turn] += worth * (state["fate"] in _STILL_COUNTS)
            if not has_come and state["fate"] not in ("not-arrived", "left-out"):
                arrived[side][turn] += ship["points"] if turn else worth
                has_come = True
    kept = {
        side: [
            now / had if had else 1 for now, had in zip(own, accumulate(arrived[side]), strict=True)
        ]
        for side, own in strength.items()
    }
    moments = sorted(_moments(replay, kept), key=lambda moment: moment.turn)
    sentences = [
        f"On turn {turn}, {', and '.join(each.text for each in own)}."
        for turn, own in groupby(moments, lambda moment: moment.turn)
    ]
    sentences += ["No ship was fired on."] * (not any(_shots_at_ships(replay)))
    sentences += [*_best_weapon(replay), _what_was_left(replay, kept)]
    return Story({s: [round(n, 1) for n in own] for s, own in strength.items()}, moments, sentences)


def _moments(replay: Replay, kept: dict[str, list[float]]) -> Iterator[Moment]:
    """`kept` is each side's strength as a share of all that it has brought."""
    if shot := next(_shots_at_ships(replay), None):
        yield Moment(shot["turn"], f"{shot['side']} fired first, at range {shot['range']:.0f}")
    first, second = kept
    leads = [ours - theirs for ours, theirs in zip(*kept.values(), strict=True)]
    swings = {turn: leads[turn] - leads[turn - 1] for turn in range(1, len(leads))}
    turn = max(swings, key=lambda turn: abs(swings[turn]), default=0)
    if turn and abs(swings[turn]) >= _CLEAR:
        side = second if swings[turn] > 0 else first
        lost = _lost_on(replay, side, turn)
        share = percent(kept[side][turn - 1] - kept[side][turn], 0)
        what = f"{share} of its strength" + f", with {some_of(lost, 3)}" * bool(lost)
        yield Moment(turn, f"the biggest swing came as {side} lost {what}")
    if replay.winner:
        ahead = [lead if replay.winner == first else -lead for lead in leads]
        turn = 1 + max(turn for turn, lead in enumerate(ahead) if lead < _CLEAR or not turn)
        if turn < len(ahead):
            how = "came from behind and " * (min(ahead) <= -_CLEAR)
            yield Moment(turn, f"{replay.winner} {how}pulled ahead for good")


def _shots_at_ships(replay: Replay) -> Iterator[Facts]:
    return (e for e in replay.events if e["type"] == "fires" and "damage" in e)


def _lost_on(replay: Replay, side: str, turn: int) -> list[str]:
    before, after = (replay.frames[at]["ships"] for at in (turn - 1, turn))
    return [
        ship["name"]
        for ship, was, now in zip(replay.ships, before, after, strict=True)
        if ship["side"] == side and now["fate"] in LOST_FATES and was["fate"] != now["fate"]
    ]


def _best_weapon(replay: Replay) -> Iterator[str]:
    damage = Counter[str]()
    for shot in _shots_at_ships(replay):
        if shot["side"] == replay.winner != shot["target_side"] and "on_systems" not in shot:
            damage[shot["weapon"]] += shot["damage"]
    if total := damage.total():
        [(weapon, most)] = damage.most_common(1)
        share = "all" if most == total else f"{most:,}"
        yield f"Of the {total:,} damage that {replay.winner} rolled, {share} came from {weapon}."


def _what_was_left(replay: Replay, kept: dict[str, list[float]]) -> str:
    fates: dict[str, list[str]] = {side: [] for side in kept}
    for ship, state in zip(replay.ships, replay.frames[-1]["ships"], strict=True):
        fates[ship["side"]] += [state["fate"]] * (state["fate"] not in ("left-out", "not-arrived"))
    first, second = (
        f"{side} had {sum(fate in _STILL_COUNTS for fate in own)} of {counted(len(own), 'ship')} "
        f"and {percent(kept[side][-1], 0)} of its strength"
        for side, own in fates.items()
    )
    return f"At the end {first}; {second}."
