"""ftsim new."""

from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Json
lazy from ftsim.display.terminal import print_json, print_text


def new(
    kind: Annotated[
        str, Parameter(help="scenario, designs, rules, doctrine, study or engagements.")
    ],
    name: Annotated[str | None, Parameter(help="The file's name. By default, my-KIND.")] = None,
    /,
    *,
    rules: Annotated[str | None, Parameter(help="The shipped rule set to start from.")] = None,
    json: Json = False,
) -> None:
    """Write a commented starter file that runs as it is. Nothing is overwritten."""

    written = ftsim.new(kind, name, rules=rules)
    if json:
        print_json(written.to_json())
    else:
        print_text(f"Wrote {written.path}. Try it with:\n\n    {written.next_step}")
