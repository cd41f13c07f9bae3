"""ftsim run."""

from functools import partial

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenario, StudyOptions


def run(scenario: Scenario, /, *, options: StudyOptions = DEFAULTS) -> None:
    """Play a scenario many times: who wins, and why."""
    deliver("run", partial(ftsim.run, scenario), options)
