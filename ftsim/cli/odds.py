"""ftsim odds."""

from pathlib import Path
from typing import Annotated, Literal

from attrs import asdict, frozen
from cyclopts import Group, Parameter

import ftsim
from ftsim.cli.options import Json, Overwrite, Settings
lazy from ftsim.display.charts import chart_file
lazy from ftsim.display.odds import draw_odds, print_odds
lazy from ftsim.display.terminal import print_json

_TARGET, _FIRER = Group("The target", sort_key=2), Group("The firer", sort_key=3)


@Parameter(name="*")
@frozen(kw_only=True)
class _Shot:
    rules: Annotated[
        list[str] | None, Parameter(help="A rule set: ft2 by default. Repeat it to compare.")
    ] = None
    set: Settings = None
    range: Annotated[
        float | None, Parameter(help="One range, with the whole distribution. By default, all.")
    ] = None
    class_: Annotated[int | None, Parameter(name="--class", help="The weapon's class.")] = None
    setting: Annotated[str | None, Parameter(help="The weapon's setting, such as long.")] = None
    given: Annotated[
        list[str] | None, Parameter(help="Another fact that the dice read, as target.speed=18.")
    ] = None
    count: Annotated[int, Parameter(help="Mounts or fighters that fire together.")] = 1
    arcs: Annotated[int | None, Parameter(help="Arcs covered, for mass and points.")] = None
    mass: Annotated[int, Parameter(group=_TARGET)] = 50
    thrust: Annotated[int, Parameter(group=_TARGET)] = 4
    screens: Annotated[
        int | None, Parameter(group=_TARGET, help="Its level. Heavy fighters are 1.")
    ] = None
    armour: Annotated[
        int | None,
        Parameter(name=("--armour", "--armor"), group=_TARGET, help="Levels, or Fleet Book boxes."),
    ] = None
    layers: Annotated[
        int | None, Parameter(group=_TARGET, help="Of armour, to see where the damage lands.")
    ] = None
    kind: Annotated[Literal["warship", "merchant", "station"], Parameter(group=_TARGET)] = "warship"
    against: Annotated[
        Literal["ships", "fighters", "missiles", "salvos", "blasts"] | None,
        Parameter(group=_TARGET),
    ] = None
    station: Annotated[
        bool, Parameter(group=_FIRER, help="The firer is a station.", show_default=False)
    ] = False
    firer_mass: Annotated[int, Parameter(group=_FIRER)] = 50
    firer_thrust: Annotated[int, Parameter(group=_FIRER)] = 4
    tech_hit: Annotated[int, Parameter(group=_FIRER, help="Its side's tech level to hit.")] = 0
    tech_damage: Annotated[int, Parameter(group=_FIRER, help="The same for damage.")] = 0


_USUAL = _Shot()


def odds(
    *weapons: Annotated[str, Parameter(help="One or more, such as a-battery or beam-3.")],
    shot: _Shot = _USUAL,
    json: Json = False,
    chart: Annotated[Path | None, Parameter(help="Draw the odds in a .svg, .png or .pdf.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Work out a weapon's exact odds."""

    outputs = [chart_file("--chart", chart, overwrite)] if chart else []
    answer = ftsim.odds(weapons, **asdict(shot), outputs=outputs)
    for output in outputs:
        draw_odds(answer, output)
    if json:
        print_json(answer.to_json())
    else:
        print_odds(answer)
