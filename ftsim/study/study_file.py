"""Running and checking study files, whatever their command."""

from importlib import import_module
from pathlib import Path
from typing import Unpack

from ftsim.study.answer import Answer
from ftsim.study.spec import Options, Study, make_study


def rerun(file: str | Path, **options: Unpack[Options]) -> Answer:
    """Answer the question in a study file. `options` override what the file says."""
    return answer(make_study(None, file, options), options)


def answer(study: Study, options: Options) -> Answer:
    given: Answer = import_module(f"ftsim.study.{study.command}").answer(study, options)
    return given


def check_study(path: Path) -> str:
    """Read everything that the study would play, and say what it is."""
    study = make_study(None, path, {})
    count = len(import_module(f"ftsim.study.{study.command}").matches_of(study))
    return f"a {study.command} of {count} matchup{'s' * (count != 1)}"
