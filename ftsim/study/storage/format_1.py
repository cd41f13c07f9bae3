"""Checking a folder of format 1, which has no seals, against its answer and its own columns."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import polars as pl
from attrs import Factory, frozen

from ftsim.engine.results.columns import REASONS, SIDE_COLUMNS
from ftsim.study.storage.manifest import Manifest, part_path
from ftsim.study.storage.parts import SCHEMA, DamagedPartError, read_part
from ftsim.study.storage.stretches import without

_DEFAULT_BATTLES = 2000


@frozen
class Claim:
    """What the answer says of a matchup's first battles."""

    battles: int
    totals: dict[tuple[Any, ...], float] = Factory(dict)


def claims_in(stored: Any, manifest: Manifest) -> dict[int, Claim] | None:
    """By matchup. None if `stored` is not an answer of this folder's."""
    try:
        answer = stored["answer"]
        if (stored["command"], answer["seed"]) != (manifest.command, manifest.seed):
            return None
        if manifest.command == "balance":
            return dict(_claims_of_balance(stored, manifest))
        claims = {result["matchup"]: _claim_of(result) for result in _results_in(answer)}
        is_own = all(1 <= number <= len(manifest.matchups) for number in claims)
    except LookupError, TypeError, AttributeError, ValueError, ArithmeticError:
        return None
    return claims if claims and is_own else None


def _results_in(answer: dict[str, Any]) -> list[Any]:
    if "sides" in answer:
        return [answer]
    cases = [*answer.get("cases", ()), *answer.get("points", ())]
    return [*answer.get("matchups", ()), *(case["result"] for case in cases)]


def _claim_of(result: dict[str, Any]) -> Claim:
    battles = int(result["battles"])
    totals: dict[tuple[Any, ...], Any] = {("unit_turns",): result["unit_turns"]}
    totals["wins", None] = result["draws"]
    totals |= {("turns", int(turns)): count for turns, count in result["lengths"].items()}
    totals |= {("ending", None, why): count for why, count in result["drawn_by"].items()}
    for letter, (name, side) in zip("ab", result["sides"].items(), strict=True):
        if side["win_rate"] != side["wins"] / battles:
            raise ValueError(name)
        totals |= {("wins", name): side["wins"]}
        totals |= {("ending", name, why): count for why, count in side["won_by"].items()}
        totals |= {(f"{column}_{letter}",): side[column] * battles for column in SIDE_COLUMNS}
    return Claim(battles, {key: float(total) for key, total in totals.items()})


def _claims_of_balance(stored: Any, manifest: Manifest) -> Iterator[tuple[int, Claim]]:
    """A trial does not name its matchups, so they are known by the value that they set.

    Nothing is claimed where an earlier run's trial, or one that shares matchups, might be mistaken.
    """
    study, cases = stored["study"], stored["answer"]["cases"]
    [varied] = study["vary"]
    setting = varied.split(",")[0].strip() + "="
    numbers, trials = defaultdict(list), defaultdict(list)
    for number, matchup in enumerate(manifest.matchups, 1):
        for word in matchup.arguments:
            if word.startswith(setting):
                numbers[word.removeprefix(setting)].append(number)
    for case in cases:
        for trial in case["trials"]:
            trials[str(trial["value"])].append(trial | {"side": case["side"]})
    for value, tried in trials.items():
        own, battles = numbers[value], [int(trial["battles"]) for trial in tried]
        first = tried[0]
        if len(own) == len(tried) == 1 and not first["ships"]:
            score = {("halves", str(first["side"])): 2 * first["score"]["value"] * battles[0]}
            yield own[0], Claim(battles[0], score)
        elif not study.get("precision"):
            each = int(study.get("n", _DEFAULT_BATTLES))
            if sum(battles) >= each * len(own):
                yield from ((number, Claim(each)) for number in own)
        elif len(tried) == len(cases) and "budget" not in varied:
            yield from ((number, Claim(min(battles) // len(own))) for number in own)


def passing(
    folder: Path, manifest: Manifest, claims: dict[int, Claim], number: int, parts: list[range]
) -> list[range]:
    """If the totals are wrong, there is no telling which of the parts in them is."""
    claim, passed, counted = claims.get(number, Claim(0)), [], 0
    totals: Counter[tuple[Any, ...]] = Counter()
    labels = _labels(manifest, number)
    for part in parts:
        try:
            frame = read_part(part_path(folder, number, part))
        except DamagedPartError:
            continue
        if _is_as_named(frame, labels, part):
            passed.append(part)
            fresh = frame.filter(pl.col("battle").is_between(counted, claim.battles - 1))
            totals.update(_totals(fresh, labels))
            counted = max(counted, part.stop)
    adds_up = all(math.isclose(totals[key], n, abs_tol=0.01) for key, n in claim.totals.items())
    if adds_up or without([range(claim.battles)], passed):
        return passed
    return [part for part in passed if part.start >= claim.battles]


def _labels(manifest: Manifest, number: int) -> dict[str, Any]:
    matchup = manifest.matchups[number - 1]
    labels = {"matchup": number, "seed": manifest.seed}
    labels["rules"] = manifest.inputs[matchup.rules]["name"]
    for letter, name in zip("ab", manifest.inputs[matchup.scenario]["sides"], strict=True):
        labels[f"side_{letter}"] = name
    return labels


def _is_as_named(frame: pl.DataFrame, labels: dict[str, Any], part: range) -> bool:
    if frame.schema != SCHEMA or not 0 < len(frame) == len(part):
        return False
    checks = pl.all_horizontal(
        pl.exclude("winner").is_not_null(),
        pl.col(pl.Int64) >= 0,
        pl.col("battle") == pl.int_range(part.start, part.stop),
        pl.col("winner").is_in([labels["side_a"], labels["side_b"]]).fill_null(True),
        pl.col("reason").is_in(REASONS),
        pl.col("first_shot") <= pl.col("turns"),
        pl.col("scenario", "doctrine_a", "doctrine_b").n_unique() == 1,
        *(pl.col(column) == value for column, value in labels.items()),
    )
    return bool(frame.select(checks.all()).item())


def _totals(frame: pl.DataFrame, labels: dict[str, Any]) -> Counter[tuple[Any, ...]]:
    sums = frame.select(pl.col(pl.Int64).sum()).row(0, named=True)
    totals: Counter[tuple[Any, ...]] = Counter({(name,): total for name, total in sums.items()})
    for winner, why, turns, count in frame.group_by("winner", "reason", "turns").len().rows():
        for key in (("wins", winner), ("ending", winner, why), ("turns", turns)):
            totals[key] += count
    for side in (labels["side_a"], labels["side_b"]):
        totals["halves", side] = 2 * totals["wins", side] + totals["wins", None]
    return totals
