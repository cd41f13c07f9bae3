"""Opening stored results: their rows, their answer, and the match behind a row."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from attrs import frozen
lazy import polars as pl

from ftsim.doctrine.loader.finding import Flying, Found, FoundWay, Mix, find_built_in, find_doctrine
from ftsim.doctrine.loader.variants import Variant
from ftsim.errors import InputError
from ftsim.model.reading.place import Place
from ftsim.model.reading.schema import structure
from ftsim.model.rules.rule_checks import check_rules
from ftsim.model.rules.rule_set import RuleSet
from ftsim.model.scenario.changes import changes_of
from ftsim.model.scenario.loading import check_doctrine_name
from ftsim.model.scenario.setting_up import set_up
from ftsim.model.scenario.written import BEST, Parameters, Scenario
from ftsim.output.shell import command_line
from ftsim.play.draft import Request
from ftsim.play.match import Match, with_sources
from ftsim.study.question.spec import Doctrines, doctrine_texts, split_doctrine
from ftsim.study.storage import manifest as layout
from ftsim.study.storage.manifest import Manifest, Matchup, part_paths, read_manifest
from ftsim.study.storage.stretches import in_words, listed
from ftsim.study.storage.survey import Survey, survey_of
lazy from ftsim.study.storage.parts import read_part

type _Finder = Callable[[str, Place], Found]

_ROWS_IN_A_SCAN = 250_000
_VICTORY_IN_FORMAT_1 = {"by_losses": False, "protected_must_stay": False}
"""Its rule sets have no such table, and this is how its battles were judged."""
_DOCTRINE_BEFORE_BEST = {"doctrine": "charge"}
"""Of a side that names none, in a matchup with no doctrine called `best`."""


@frozen
class Stored:
    """A folder in which nothing is missing or altered."""

    folder: Path
    manifest: Manifest
    survey: Survey

    def parts(self) -> Iterator[pl.DataFrame]:
        """The rows a part at a time, since they might not fit in memory."""

        if not self.survey.sound:
            raise self._unfinished("has no rows yet")
        return map(read_part, part_paths(self.folder, self.survey.sound))

    def scans(self) -> Iterator[pl.LazyFrame]:
        """The same, with small parts taken together, which is far quicker for a league's."""
        paths, rows = [], 0
        for number, parts in self.survey.sound.items():
            for part in parts:
                paths.append(layout.part_path(self.folder, number, part))
                if (rows := rows + len(part)) >= _ROWS_IN_A_SCAN:
                    yield pl.scan_parquet(paths, glob=False)
                    paths, rows = [], 0
        if paths:
            yield pl.scan_parquet(paths, glob=False)

    def answer(self) -> dict[str, Any]:
        """The command, its command line, the study and the answer of the last run that finished."""
        if self.survey.answer is None:
            raise self._unfinished(f"the run did not finish, or its {layout.ANSWER} was deleted")
        return self.survey.answer

    def _unfinished(self, what: str) -> InputError:
        return InputError(f"{self.folder}: {what}. {_remedy(self.folder, self.manifest)}")


def open_stored(folder: Path) -> Stored:
    manifest = read_manifest(folder)
    survey, faults = survey_of(folder, manifest), []
    if survey.lost:
        faults.append(f"Missing or altered: {in_words(survey.lost)}.")
    altered = [*survey.altered, *[folder / layout.ANSWER] * survey.is_answer_altered]
    if altered:
        faults.append(f"Not as ftsim stored them: {listed([str(path) for path in altered])}.")
    if survey.lost and not manifest.is_of_this_engine:
        number, (first, *_) = min(survey.lost.items())
        watch = ["ftsim", "replay", str(folder), "--matchup", str(number), "--battle"]
        faults.append(f"To watch one of them: {command_line([*watch, str(first.start)])}")
    if faults:
        lines = [f"{folder}: the stored results are damaged.", *faults, _remedy(folder, manifest)]
        raise InputError("\n".join(lines))
    return Stored(folder, manifest, survey)


def _remedy(folder: Path, manifest: Manifest) -> str:
    if manifest.is_of_this_engine:
        return f"To play only what is lacking, repeat: {manifest.repeat_in(folder)}"
    return (
        "ftsim's engine has changed since, so it cannot mend them. Restore the folder from a copy, "
        "or replace it by playing every battle again, which may give other figures: "
        f"{manifest.repeat_in(folder)} --overwrite"
    )


def rows(folder: str | Path) -> pl.DataFrame:
    """Every stored battle, by matchup and then by number."""

    return pl.concat(open_stored(Path(folder)).parts())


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
    stored = manifest.matchups[matchup - 1]
    scenario, rules = _stored_inputs(manifest, stored, place / "inputs")
    chosen = tuple(split_doctrine(text) for text in doctrine_texts(doctrines) or ())
    files = {
        scenario.sides[Place("--doctrine").choose(side, scenario.sides, "side")].doctrine: file
        for side, file in chosen
    }
    found = {}
    for name, entry in stored.doctrines.items():
        side = next((s for s, side in scenario.sides.items() if side.doctrine == name), "SIDE")
        found[name] = _flying(entry, files.get(name), side, place / "doctrines" / name)
    match = Match(
        Request(str(folder), changes_of(doctrines=dict(chosen)), matchup),
        set_up(scenario, rules),
        found,
        picks={
            side: _mix(entry, find_built_in, place / "picks" / side)
            for side, entry in stored.picks.items()
        },
    )
    return match, manifest.seed, _warnings(manifest, stored, match)


def _stored_inputs(manifest: Manifest, stored: Matchup, place: Place) -> tuple[Scenario, RuleSet]:
    written = manifest.inputs[stored.rules]
    if manifest.format == 1:
        written = written | {"victory": _VICTORY_IN_FORMAT_1}
    rules = structure(written, RuleSet, place / stored.rules)
    check_rules(rules, set(rules.switches))
    written = manifest.inputs[stored.scenario]
    if manifest.format == 1 or BEST not in stored.doctrines:
        sides = {name: _DOCTRINE_BEFORE_BEST | side for name, side in written["sides"].items()}
        written = written | {"sides": sides}
    return structure(written, Scenario, place / stored.scenario), rules


def _warnings(manifest: Manifest, stored: Matchup, match: Match) -> list[str]:
    if manifest.format == 1:
        # Its hashes of code were taken another way, so they cannot tell what has changed.
        return [
            "An earlier ftsim stored these rows. This battle is played by the rules stored with "
            "them, but may differ from its row if a doctrine has changed since."
        ]
    changed = ["ftsim's engine"] * (match.inputs["engine"] != stored.engine) + [
        f'The doctrine "{entry["name"]}"'
        for name, entry in match.inputs["doctrines"].items()
        if _hashes(entry) != _hashes(stored.doctrines[name])
    ]
    warning = "{} has changed since these rows were stored, so this battle may differ from its row."
    return [warning.format(what) for what in changed]


def _hashes(entry: Any) -> list[Any]:
    ways = entry.get("ways", ())
    parts = [part for way in ways for part in (way, *way["roles"].values())]
    return [each.get("hash") for each in (entry, *parts)]


def _flying(entry: Any, file: str | None, side: str, place: Place) -> Flying:
    def find(code: str, place: Place) -> Found:
        try:
            if file is None:
                check_doctrine_name(code.removesuffix(".toml"), place)
            found = find_doctrine(file or code, Place())
        except InputError:
            if file:
                raise
            raise place.error(
                f"was the file {code}.py. Put it in your ai/ folder, or give its path, as in "
                f'--doctrine "{side}={code}.py".'
            ) from None
        parts = [pilot for pilot in found.pilots if pilot.source.path.stem == code]
        if not (parts or isinstance(found, Found)):
            raise place.error(f'was "{code}", which "{found.name}" does not fly. Name its file.')
        return (parts or found.pilots)[0]

    if BEST in entry:
        if file:
            raise InputError(f"--doctrine: best flew {side}, and needs no file. Leave it out.")
        return Mix(structure(entry.get("name"), str, place / "name"))
    return _mix(entry, find, place) if "ways" in entry else _pilot(entry, find, place)


def _mix(entry: Any, find: _Finder, place: Place) -> Mix:
    ways = (
        FoundWay(
            _pilot(way, find, place),
            frozendict({role: _pilot(each, find, place) for role, each in way["roles"].items()}),
            way["weight"],
            way["about"],
        )
        for way in entry["ways"]
    )
    return Mix(entry["name"], tuple(ways))


def _pilot(entry: Any, find: _Finder, place: Place) -> Found:
    name, code = (structure(entry.get(key), str, place / key) for key in ("name", "code"))
    settings = structure(entry.get("variants"), tuple[Parameters, ...], place / "variants")
    variants = tuple(Variant(doctrine=code, parameters=values, place=place) for values in settings)
    return with_sources(Found(name, find(code, place).source, variants), {})
