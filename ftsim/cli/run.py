"""ftsim run."""

from functools import partial

import ftsim
from ftsim.cli.options import DEFAULTS, Scenario, StudyOptions
from ftsim.cli.output import deliver


def run(scenario: Scenario, /, *, options: StudyOptions = DEFAULTS) -> None:
    """Play a scenario many times: who wins, and why."""
    deliver("run", partial(ftsim.run, scenario), options)
