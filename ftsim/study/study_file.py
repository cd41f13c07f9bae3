"""Running and checking study files, whatever their command."""

from collections.abc import Iterable
from importlib import import_module
from pathlib import Path
from typing import Unpack

from ftsim.errors import InputError
from ftsim.model.names import counted
from ftsim.study.answer import Answer
from ftsim.study.spec import Options, Study, make_study, study_in


def rerun(file: str | Path, **options: Unpack[Options]) -> Answer:
    """Answer the question in a study file. `options` override what the file says."""
    return answer(make_study(None, file, options), options)


def answer(study: Study, options: Options) -> Answer:
    given: Answer = import_module(f"ftsim.study.{study.command}").answer(study, options)
    return given


def study_files(paths: Iterable[Path]) -> list[Path]:
    """A folder stands for every study file in it and below it."""
    found = []
    for path in paths:
        inside = [file for file in sorted(path.rglob("*.toml")) if study_in(file)]
        if path.is_dir() and not inside:
            raise InputError(f"{path}: holds no study file. `ftsim new study` writes one.")
        found += inside or [path]
    return found


def check_study(path: Path, options: Options) -> str:
    """Read everything that the study would play, and say what it is."""
    study = make_study(None, path, options)
    count = len(import_module(f"ftsim.study.{study.command}").matches_of(study))
    return f"a {study.command} of {counted(count, 'matchup')}"
