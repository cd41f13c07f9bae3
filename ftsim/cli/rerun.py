"""ftsim rerun."""

from functools import partial
from pathlib import Path
from typing import Annotated

from attrs import evolve
from cyclopts import Parameter

from ftsim.cli.delivery import deliver, outputs_of
from ftsim.cli.options import DEFAULTS, StudyOptions
from ftsim.errors import InputError
lazy from ftsim.output.files import check_outputs
lazy from ftsim.study.commands.rerun import rerun as rerun_file
lazy from ftsim.study.commands.rerun import study_files
lazy from ftsim.study.question.sharing import command_in, question_code_in
lazy from ftsim.study.question.spec import make_study


def rerun(
    files: Annotated[
        list[Path], Parameter(help="Study files, folders to search for them, a report or its code.")
    ],
    /,
    *,
    publish: Annotated[
        bool,
        Parameter(
            help="Write each study's table and chart beside it, as NAME.csv and NAME.svg.",
            show_default=False,
        ),
    ] = False,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Run study files, whatever their command."""

    paths = study_files(files)
    if len(paths) > 1 and (options.json or options.out or options.csv or options.chart):
        raise InputError("--json, --out, --csv and --chart take one study. Use --publish.")
    if publish and (options.csv or options.chart):
        raise InputError("--publish takes the place of --csv and --chart. Keep one or the other.")
    codes = {path: question_code_in(path) for path in paths}
    if publish and any(codes.values()):
        raise InputError(
            "--publish writes beside study files. For a report, use --csv and --chart."
        )
    beside = {
        p: evolve(options, csv=p.with_suffix(".csv"), chart=p.with_suffix(".svg")) for p in paths
    }
    # All are read first, so that a mistake in the last does not wait for the rest to be played.
    commands = {
        path: command_in(code) if code else make_study(None, path, options.for_api()).command
        for path, code in codes.items()
    }
    for own in beside.values() if publish else ():
        check_outputs(outputs_of(own, "--publish"), paths)
    for path, command in commands.items():
        own, option = (beside[path], "--publish") if publish else (options, "")
        deliver(command, partial(rerun_file, path), own, option)
        print(end="\n" * (path != paths[-1]))
