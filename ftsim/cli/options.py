"""Options that several commands share."""

from pathlib import Path
from typing import Annotated, Any

from attrs import asdict, frozen
from cyclopts import Group, Parameter

_ANSWER = Group("Saving the answer", sort_key=2)
_WORK = Group("Where battles are played", sort_key=3)
_RULES = "A rule set's name or file, or several joined by +."

Scenario = Annotated[str, Parameter(help="A shipped name, a scenario file or a study file.")]
Scenarios = Annotated[list[str], Parameter(help="Scenarios, by name or file, or one study file.")]
Vary = Annotated[
    list[str] | None, Parameter(help="KEY=4:24, KEY=4:24:2 for a step of 2, or KEY=4,8,16.")
]
Rules = Annotated[str | None, Parameter(help=_RULES)]
Doctrines = Annotated[
    list[str] | None,
    Parameter(name="--doctrine", help="SIDE=NAME, or NAME for both sides. A name or a .py file."),
]
Settings = Annotated[
    list[str] | None,
    Parameter(name="--set", help="KEY=VALUE: change one value of the scenario or the rules."),
]
Variants = Annotated[
    list[str] | None,
    Parameter(
        name="--variant", help='"KEY=VALUE; KEY=VALUE": one more way to play it, or "as written".'
    ),
]
Side = Annotated[str | None, Parameter(help="The side to report on. By default, the first.")]
Why = Annotated[
    bool,
    Parameter(help="Also show each case's shots, ranges, missiles and losses.", show_default=False),
]
Seed = Annotated[int | None, Parameter(help="The same seed rolls the same dice. By default, 1.")]
Thorough = Annotated[
    bool, Parameter(help="Have best search further: half a minute a matchup.", show_default=False)
]
Jobs = Annotated[
    int | None,
    Parameter(group=_WORK, help="Cores to use: all by default, 0 to debug a doctrine."),
]
Scheduler = Annotated[
    str | None, Parameter(group=_WORK, help="The address of a Dask scheduler to play on.")
]
Overwrite = Annotated[
    bool,
    Parameter(
        group=_ANSWER, help="Replace whatever is in the way, but an input.", show_default=False
    ),
]
Json = Annotated[bool, Parameter(name="--json", help="Print JSON alone.", show_default=False)]


Engagements = Annotated[
    Path | None, Parameter(help="A file of set-ups and opponents, in place of the standard ones.")
]
Store = Annotated[
    Path | None, Parameter(group=_ANSWER, help="Store every battle's row in this folder.")
]


@Parameter(name="*")
@frozen(kw_only=True)
class Options:
    """Those of every study."""

    rules: Annotated[list[str] | None, Parameter(help=_RULES)] = None
    set: Settings = None
    seed: Seed = None
    json: Json = False
    csv: Annotated[
        Path | None, Parameter(group=_ANSWER, help="Write the answer's table for a spreadsheet.")
    ] = None
    chart: Annotated[
        Path | None, Parameter(group=_ANSWER, help="Draw the answer in a .svg, .png or .pdf.")
    ] = None
    save: Annotated[
        Path | None, Parameter(group=_ANSWER, help="Save the question as a study file.")
    ] = None
    overwrite: Overwrite = False
    jobs: Jobs = None
    scheduler: Scheduler = None

    def for_api(self) -> Any:
        options = asdict(self, recurse=False)
        return {key: value for key, value in options.items() if key not in ("json", "csv", "chart")}


@Parameter(name="*")
@frozen(kw_only=True)
class StudyOptions(Options):
    """Those of a study of scenarios."""

    doctrines: Doctrines = None
    n: Annotated[
        int | None, Parameter(name=("--battles", "-n"), help="Battles a matchup: 2,000 by default.")
    ] = None
    precision: Annotated[
        str | None, Parameter(help="In place of -n: play until good to, say, 0.5%.")
    ] = None
    thorough: Thorough = False
    out: Store = None


@Parameter(name="*")
@frozen(kw_only=True)
class ShipOptions(Options):
    """Those of a study of ships, in the standard engagements."""

    engagements: Engagements = None
    doctrines: Annotated[
        list[str] | None, Parameter(name="--doctrine", help="Fly every ship so, in place of best.")
    ] = None
    n: Annotated[
        int | None, Parameter(name=("--battles", "-n"), help="Battles of each pair of designs.")
    ] = None


DEFAULTS, SHIP_DEFAULTS = StudyOptions(), ShipOptions()
