"""How much `best` leaves on the table, on matches that nothing was tuned on.

Run it as python -m tests.ai.best_play. It takes nearly a minute a match on two cores. One side is
held to the flying that `best` picked for it, and the other seat is given to each rival in turn.
"best" is that seat as it was flown in the same run, "reply" is `best` asked again with the other
side fixed, and "thorough" is the same with --thorough.
"""

import argparse
import json
import tempfile
from pathlib import Path
from statistics import fmean, stdev

import ftsim
from ftsim.doctrine.loader.finding import built_in_doctrines
from ftsim.study.stats.intervals import z_among
from tests.ai.uneven import FIRST_UNSEEN, write_uneven

QUIET = {"progress": False}
FIRST_LOOK, BATTLES = 200, 2000
SEED = 3
LIMIT = 0.03


def wins(path, side, doctrines, battles=BATTLES, seed=SEED, **options):
    result = ftsim.run(path, doctrines=doctrines, n=battles, seed=seed, **options, **QUIET)
    return result.sides[side].win_rate


def held_fixed(path, side):
    """With both sides as `best` flew them: the side's wins, and the other's flying."""
    folder, other = path.with_suffix(""), "red" if side == "blue" else "blue"
    result = ftsim.run(path, n=BATTLES, seed=SEED, save_flying=folder, **QUIET)
    return result.sides[side].win_rate, {other: folder / f"{other}.toml"}


def best_of_the_library(path, side, fixed, own):
    """The one that looks best, and any other that might be, play again on fresh dice."""
    looks = {
        d: wins(path, side, fixed | {side: d}, FIRST_LOOK, SEED + 1) for d in built_in_doctrines()
    }
    rivals = [d for d, rate in looks.items() if rate >= min(own - 0.03, max(looks.values()))]
    return max((wins(path, side, fixed | {side: d}), d) for d in rivals)


def tuned(path, side, fixed):
    """With tune's defaults."""
    [against], out = fixed.values(), path.with_suffix(".tuned.toml")
    options = {"side": side, "doctrines": {side: "admiral"}, "against": against, "seed": SEED}
    return ftsim.tune(path, **options, fresh=BATTLES, out=out, overwrite=True, **QUIET).after.value


def measure(number, folder, is_thorough, overlay):
    """None if `best` finds the match too one-sided to tell anything."""
    path = write_uneven(number, folder / f"{number}.toml", overlay)
    side = ("blue", "red")[number // 3 % 2]
    own, fixed = held_fixed(path, side)
    if not 0.3 <= own <= 0.7:
        return None
    rate, rival = best_of_the_library(path, side, fixed, own)
    found = {"match": number, "side": side, "best": own, "reply": wins(path, side, fixed)}
    found |= {"rival": rival, "library": rate, "tuned": tuned(path, side, fixed)}
    return found | ({"thorough": wins(path, side, fixed, thorough=True)} if is_thorough else {})


def summarise(found):
    noise = z_among(len(found)) * (0.5 / BATTLES) ** 0.5
    for own in ("best", "reply", "thorough")[: 2 + ("thorough" in found[0])]:
        beaten = [each["match"] for each in found if each["library"] - each[own] > LIMIT + noise]
        print(f"{own}: beaten by a library doctrine by {LIMIT:.0%} and {noise:.1%} more: {beaten}")
        for rival in ("library", "tuned"):
            gains = [100 * (each[rival] - each[own]) for each in found]
            margin = 2 * stdev(gains) / len(gains) ** 0.5
            print(f"  {rival}: {fmean(gains):+.1f} ±{margin:.1f} points, {max(gains):+.1f} at most")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--first", type=int, default=FIRST_UNSEEN + 200)
    parser.add_argument("--matches", type=int, default=40)
    parser.add_argument("--no-thorough", action="store_true")
    parser.add_argument("--overlay", default="", help="such as vector")
    asked = parser.parse_args()
    found, number = [], asked.first
    with tempfile.TemporaryDirectory() as folder:
        while len(found) < asked.matches:
            if measured := measure(number, Path(folder), not asked.no_thorough, asked.overlay):
                found.append(measured)
                print(json.dumps(measured), flush=True)
            number += 1
    print(f"{len(found)} matches, and {number - asked.first - len(found)} left out as one-sided")
    summarise(found)


if __name__ == "__main__":
    main()
