"""ftsim rerun."""

from functools import partial
from pathlib import Path
from typing import Annotated

from attrs import evolve
from cyclopts import Parameter

from ftsim.cli.options import DEFAULTS, StudyOptions
from ftsim.cli.output import deliver
from ftsim.errors import InputError


def rerun(
    files: Annotated[list[Path], Parameter(help="Study files, or folders to search for them.")],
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
    from ftsim.study.spec import make_study
    from ftsim.study.study_file import answer, study_files

    paths = study_files(files)
    if len(paths) > 1 and (options.json or options.out or options.csv or options.chart):
        raise InputError("--json, --out, --csv and --chart take one study. Use --publish.")
    given = options.for_api()
    # All are read first, so that a mistake in the last does not wait for the rest to be played.
    for path, study in [(path, make_study(None, path, given)) for path in paths]:
        beside = evolve(options, csv=path.with_suffix(".csv"), chart=path.with_suffix(".svg"))
        deliver(study.command, partial(answer, study, given), beside if publish else options)
        print(end="\n" * (path != paths[-1]))
