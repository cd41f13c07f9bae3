"""ftsim tournament."""

from functools import partial

import ftsim
from ftsim.cli.delivery import deliver
from ftsim.cli.options import DEFAULTS, Scenarios, StudyOptions


def tournament(
    scenarios: Scenarios,
    /,
    *,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Play every doctrine against every other, and store a row for each battle.

    Repeat --doctrine for each entrant (SIDE=NAME enters it for one side, and "all" enters every
    one), and --rules for each rule set.
    """
    deliver("tournament", partial(ftsim.tournament, scenarios), options)
