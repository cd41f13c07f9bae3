"""ftsim run."""

import ftsim
from ftsim.cli.options import DEFAULTS, Scenario, StudyOptions
from ftsim.cli.output import deliver


def run(scenario: Scenario, /, *, options: StudyOptions = DEFAULTS) -> None:
    """Play a scenario many times: who wins, and why."""
    deliver("run", lambda: ftsim.run(scenario, **options.for_api()), options)
