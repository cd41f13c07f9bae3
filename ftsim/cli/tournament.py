"""ftsim tournament."""

from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import DEFAULTS, StudyOptions
from ftsim.cli.output import deliver


def tournament(
    scenarios: Annotated[list[str], Parameter(help="Scenarios, or one study file.")],
    /,
    *,
    options: StudyOptions = DEFAULTS,
) -> None:
    """Play every doctrine against every other, and store a row for each battle.

    Repeat --doctrine for each entrant (SIDE=NAME enters it for one side, and "all" enters every
    one), and --rules for each rule set.
    """
    deliver("tournament", lambda: ftsim.tournament(scenarios, **options.for_api()), options)
