"""ftsim check."""

from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Json, Rules, Settings
lazy from ftsim.display.check import print_check
lazy from ftsim.display.terminal import print_json

Files = Annotated[str, Parameter(help="Any file that ftsim reads, or a shipped name or design.")]


def check(*files: Files, rules: Rules = None, set: Settings = None, json: Json = False) -> None:
    """Check files, and price their ships."""

    result = ftsim.check(*files, rules=rules, set=set)
    if json:
        print_json(result.to_json())
    else:
        print_check(result)
