"""How strong the built-in doctrines are, as Markdown tables: python -m tests.ai.strength"""

import argparse
import tempfile
from pathlib import Path
from statistics import fmean

from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.ai.mirrored import RULE_SETS, mirrored, written

TACTICAL = (
    *("range-keeper", "brawler", "stand-off", "turret", "nose-on"),
    *("carrier", "missile-boat", "escort", "runner", "picket"),
)
FIRST_UNSEEN = 5000
"""Defaults are tuned only on fleets numbered below 1000."""
SEED = 2
GROUNDS = Path(__file__).parent / "grounds"
SPECIALISTS = {
    "brawler": (GROUNDS / "short-guns.toml", "ours", None),
    "stand-off": (GROUNDS / "long-guns.toml", "ours", None),
    "turret": (GROUNDS / "monitors.toml", "ours", None),
    "nose-on": ("kravak-raid", "kravak", "range-keeper"),
    "carrier": (GROUNDS / "carriers.toml", "ours", None),
    "missile-boat": (GROUNDS / "missile-run.toml", "ambush", None),
    "escort": (GROUNDS / "air-raid.toml", "ours", None),
    "runner": ("blockade", "runner", "picket"),
    "picket": ("blockade", "blockade", "runner"),
}
"""Each with the scenario that it is made for, its side there, and its opponent if none is named."""


def outcome(scenario, rules, doctrines, side, battles, changes=None):
    """The side's score, with a draw as a half, and the share of draws."""
    match = prepare(scenario, rules, doctrines, changes)
    winners = play(Job(match, SEED, 0, battles, min(battles, 32))).rows[:, 1]
    draws = float((winners < 0).mean())
    return float((winners == match.sides.index(side)).mean()) + draws / 2, draws


def fleets(folder, rules, first, count):
    numbers = range(first, first + count)
    return [written(mirrored(n, rules), Path(folder) / f"{rules}-{n}.toml") for n in numbers]


def duel(scenarios, ours, theirs, battles):
    """Score and draws, averaged over the scenarios and over both sides of each."""
    results = [
        outcome(scenario, None, {side: ours, other: theirs}, side, battles)
        for scenario in scenarios
        for side, other in (("blue", "red"), ("red", "blue"))
    ]
    return fmean(score for score, _ in results), fmean(draws for _, draws in results)


def on_home_ground(specialist, doctrine, battles, opponent=None):
    """The score of `doctrine` on the specialist's side, against its usual opponent."""
    scenario, side, usual = SPECIALISTS[specialist]
    opponent = opponent or usual
    others = [name for name in prepare(scenario).sides if name != side and opponent]
    return outcome(
        scenario, None, {side: doctrine, **dict.fromkeys(others, opponent)}, side, battles
    )[0]


def show(heading, rows):
    print("", "| " + " | ".join(heading) + " |", "|---" * len(heading) + "|", sep="\n")
    for row in rows:
        cells = [f"{cell:.1%}" if isinstance(cell, float) else cell for cell in row]
        print("| " + " | ".join(cells) + " |", flush=True)


def show_duels(first, count, battles):
    with tempfile.TemporaryDirectory() as folder:
        sets = [fleets(folder, rules, first, count) for rules in RULE_SETS]

        def row(label, ours, theirs, figure=0):
            # Beating random needs no fine measure.
            most = 12 if theirs == "random" else count
            return [f"`{label}`", *(duel(s[:most], ours, theirs, battles)[figure] for s in sets)]

        rivals = ("charge", *TACTICAL, "drift", "random")
        show(["`admiral` against", *RULE_SETS], (row(d, "admiral", d) for d in rivals))
        show(["Against `charge`", *RULE_SETS], [row("range-keeper", "range-keeper", "charge")])
        show(["Against `random`", *RULE_SETS], (row(d, d, "random") for d in TACTICAL))
        fighters = ("admiral", "range-keeper")
        show(["Draws against itself", *RULE_SETS], (row(d, d, d, 1) for d in fighters))


def show_specialists(battles):
    yardsticks = ("charge", "range-keeper")
    show(
        ["Specialist", "Scenario", "Its score", *(f"`{d}` in its place" for d in yardsticks)]
        + [f"Against `{d}`" for d in yardsticks],
        (
            [f"`{name}`", Path(scenario).stem]
            + [on_home_ground(name, d, battles) for d in (name, *yardsticks)]
            + [on_home_ground(name, name, battles, d) for d in yardsticks]
            for name, (scenario, *_) in SPECIALISTS.items()
        ),
    )
    # With an exit goal, range-keeper dashes straight for the edge at full thrust.
    runners = {"`runner`": "runner", "Dash at full thrust": "range-keeper", "Coast": "drift"}
    cells = [(rules, guard) for rules in RULE_SETS[:2] for guard in ("drift", "picket")]
    show(
        ["Escapes", *(f"{rules}, `{guard}`" for rules, guard in cells)],
        (
            [label]
            + [
                outcome("blockade", rules, {"runner": name, "blockade": guard}, "runner", battles)[
                    0
                ]
                for rules, guard in cells
            ]
            for label, name in runners.items()
        ),
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=("duels", "specialists"))
    parser.add_argument("--first", type=int, default=FIRST_UNSEEN, help="the first fleet's number")
    parser.add_argument("--fleets", type=int, default=96)
    parser.add_argument("-n", type=int, default=10, help="battles for each fleet and side")
    asked = parser.parse_args()
    if asked.only in (None, "duels"):
        show_duels(asked.first, asked.fleets, asked.n)
    if asked.only in (None, "specialists"):
        show_specialists(2 * asked.fleets * asked.n)


if __name__ == "__main__":
    main()
