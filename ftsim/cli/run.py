"""ftsim run."""

from functools import partial
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenario, StudyOptions


def run(
    scenario: Scenario,
    /,
    *,
    save_flying: Annotated[
        Path | None,
        Parameter(help="A folder. Write SIDE.toml in it, to fly as each side was flown."),
    ] = None,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Play a scenario many times: who wins, and why."""
    deliver("run", partial(ftsim.run, scenario, save_flying=save_flying), options)
