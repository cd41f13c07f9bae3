"""Running and checking study files, whatever their command."""

from collections.abc import Iterable
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Unpack

from attrs import evolve

from ftsim.doctrine.loader.describing import describe
from ftsim.errors import InputError
from ftsim.model.reading.names import counted
from ftsim.model.scenario.loading import scenario_stand_ins
from ftsim.play.draft import Draft
from ftsim.play.keys import hash_of
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.notes import idle_changes, stand_ins
from ftsim.study.question.sharing import command_in, question_code_in, unpacked
from ftsim.study.question.spec import OF_SHIPS, Options, Study, make_study, study_in
from ftsim.study.storage.manifest import RESULTS


def rerun(file: str | Path, **options: Unpack[Options]) -> Answer:
    """Answer the question in a study file or a report. `options` override what it says."""
    if (code := question_code_in(file)) is None:
        return _answer(make_study(None, file, options), options)
    if options.get("save"):
        raise InputError("--save: a report's question keeps its files to itself. Leave it out.")
    # These must not land in the passing folder.
    out, outputs = options.get("out"), options.get("outputs", ())
    if not out and command_in(code) == "tournament":
        out = RESULTS / f"shared-{hash_of([code, options.get('seed')])[:8]}"
    options |= {
        "out": Path(out).absolute() if out else None,
        "outputs": [evolve(output, path=output.path.absolute()) for output in outputs],
    }
    with unpacked(code, options) as study:
        return _answer(study, options)


def _answer(study: Study, options: Options) -> Answer:
    given: Answer = import_module(f"ftsim.study.commands.{study.command}").answer(study, options)
    return given


def study_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for every study file in it and below it."""
    found = []
    for path in paths:
        if question_code_in(path):
            found.append(path)
            continue
        inside = [file for file in sorted(path.rglob("*.toml")) if study_in(file)]
        if path.is_dir() and not inside:
            raise InputError(f"{path}: holds no study file. `ftsim new study` writes one.")
        found += inside or [path]
    return found


def check_study(path: Path, options: Options) -> tuple[str, list[str]]:
    """Read everything that the study would play, and say what it is, with any notes."""
    study = make_study(None, path, options)
    drafts: list[Draft] = import_module(f"ftsim.study.commands.{study.command}").drafts_of(study)
    descriptions = cache(describe)
    for draft in drafts:
        draft.check_parameters(descriptions)
    remarks = dict.fromkeys(remark for draft in drafts for remark in draft.setup.remarks)
    notes = [*scenario_stand_ins(path), *idle_changes(drafts), *remarks, *stand_ins(drafts)]
    size = "study" if study.command in OF_SHIPS else f"of {counted(len(drafts), 'matchup')}"
    return f"a {study.command} {size}", notes
