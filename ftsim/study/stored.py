"""Opening stored results: their rows, their answer, and the match behind a row."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from attrs import evolve

from ftsim.doctrine.finding import Found, Variant, find_doctrine
from ftsim.doctrine.loading import load
from ftsim.errors import InputError
from ftsim.model.changes import changes_of
from ftsim.model.loading import check_doctrine_name
from ftsim.model.place import Place
from ftsim.model.rule_checks import check_rules
from ftsim.model.rules import RuleSet
from ftsim.model.scenario import Parameters, Scenario
from ftsim.model.schema import structure
from ftsim.model.setup import set_up
from ftsim.study import manifest as layout
from ftsim.study.draft import Request
from ftsim.study.manifest import part_path, parts_in, read_manifest, read_stored_json
from ftsim.study.match import Match
from ftsim.study.spec import Doctrines, doctrine_texts, split_doctrine

if TYPE_CHECKING:
    import polars as pl


def _paths(folder: Path) -> list[Path]:
    manifest = read_manifest(folder)
    paths = [part_path(folder, n, part) for n, held in parts_in(folder).items() for part in held]
    if not paths:
        raise InputError(f"{folder}: has no rows yet. Repeat: {manifest.command_line}")
    return paths


def rows(folder: str | Path) -> "pl.DataFrame":
    """Every stored battle, by matchup and then by number."""
    import polars as pl

    return pl.concat(parts(Path(folder)))


def parts(folder: Path) -> Iterator["pl.DataFrame"]:
    """The same rows a part at a time, for when they might not fit in memory."""
    from ftsim.study.parts import read_part

    return map(read_part, _paths(folder))


def stored_answer(folder: Path) -> dict[str, Any]:
    """The command, its command line, the study and the answer of the last run that finished."""
    manifest = read_manifest(folder)
    if not (folder / layout.ANSWER).is_file():
        raise InputError(f"{folder}: the run did not finish. Repeat: {manifest.command_line}")
    stored: dict[str, Any] = read_stored_json(folder / layout.ANSWER)
    return stored


def stored_match(
    folder: str | Path, matchup: int | None, doctrines: Doctrines = None
) -> tuple[Match, int, list[str]]:
    """The match, its seed, and why its battles might now come out differently.

    It needs none of the files that it was read from but a doctrine's own. A manifest is data, so it
    cannot choose code by path: `doctrines` gives the file, by side, for one that has no name.
    """
    manifest, place = read_manifest(Path(folder)), Place(str(Path(folder) / layout.MANIFEST))
    if matchup is None and len(manifest.matchups) == 1:
        matchup = 1
    if matchup is None or not 1 <= matchup <= len(manifest.matchups):
        raise InputError(
            f"--matchup: choose one from 1 to {len(manifest.matchups)}. The report lists them."
        )
    stored, inputs = manifest.matchups[matchup - 1], place / "inputs"
    rules = structure(manifest.inputs.get(stored.rules), RuleSet, inputs / stored.rules)
    check_rules(rules, set(rules.switches))
    scenario = structure(manifest.inputs.get(stored.scenario), Scenario, inputs / stored.scenario)
    chosen = tuple(split_doctrine(text) for text in doctrine_texts(doctrines) or ())
    files = {
        scenario.sides[Place("--doctrine").choose(side, scenario.sides, "side")].doctrine: file
        for side, file in chosen
    }
    found = {}
    for name, entry in stored.doctrines.items():
        side = next((s for s, side in scenario.sides.items() if side.doctrine == name), "SIDE")
        found[name] = _doctrine(entry, files.get(name), side, place / "doctrines" / name)
    match = Match(
        Request(str(folder), changes_of(doctrines=dict(chosen)), matchup),
        set_up(scenario, rules),
        found,
    )
    changed = ["ftsim's engine"] * (match.inputs["engine"] != stored.engine) + [
        f'The doctrine "{entry["name"]}"'
        for name, entry in match.inputs["doctrines"].items()
        if entry["hash"] != stored.doctrines[name].get("hash")
    ]
    warning = "{} has changed since these rows were stored, so this battle may differ from its row."
    return match, manifest.seed, [warning.format(what) for what in changed]


def _doctrine(entry: Any, file: str | None, side: str, place: Place) -> Found:
    name, code = (structure(entry.get(key), str, place / key) for key in ("name", "code"))
    try:
        if file is None:
            check_doctrine_name(code.removesuffix(".toml"), place)
        source = find_doctrine(file or code, Place()).source
    except InputError:
        if file:
            raise
        raise place.error(
            f"was the file {code}.py. Put it in your ai/ folder, or give its path, as in "
            f'--doctrine "{side}={code}.py".'
        ) from None
    settings = structure(entry.get("variants"), tuple[Parameters, ...], place / "variants")
    variants = tuple(Variant(doctrine=code, parameters=values, place=place) for values in settings)
    return evolve(
        Found(name, load(source, afresh=not source.is_built_in).source), variants=variants
    )
