"""ftsim list."""

from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Json, Settings
lazy from ftsim.display.listing import print_listing
lazy from ftsim.display.terminal import print_json

_TOPICS = "scenarios, rules, designs, weapons, systems or doctrines."
_NAMES = "Only these, in full. Two rule sets are shown by how they differ."


def list_(
    topic: Annotated[str | None, Parameter(help=_TOPICS)] = None,
    /,
    *names: Annotated[str, Parameter(help=_NAMES)],
    rules: Annotated[list[str] | None, Parameter(help="The rule set: ft2 by default.")] = None,
    set: Settings = None,
    json: Json = False,
) -> None:
    """List scenarios, rule sets, designs, weapons and doctrines."""

    listing = ftsim.list(topic, *names, rules=rules, set=set)
    if json:
        print_json(listing.to_json())
    else:
        print_listing(listing)
