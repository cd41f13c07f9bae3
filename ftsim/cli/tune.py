"""ftsim tune."""

from pathlib import Path
from typing import Annotated

from cyclopts import Parameter

import ftsim
from ftsim.cli.options import Doctrines, Jobs, Json, Rules, Scheduler, Seed, Settings
from ftsim.display.page import with_span
from ftsim.display.terminal import print_json, print_table, print_text
from ftsim.output.figures import points
from ftsim.output.shell import command_line
lazy from ftsim.study.commands.tune import Tuning


def tune(
    scenario: Annotated[str, Parameter(help="A shipped name or a scenario file.")],
    /,
    *,
    side: Annotated[str | None, Parameter(help="The side to tune. By default, the first.")] = None,
    doctrines: Doctrines = None,
    against: Annotated[
        list[str] | None, Parameter(help="An opponent. Repeat it to tune against several.")
    ] = None,
    rules: Rules = None,
    set: Settings = None,
    only: Annotated[
        list[str] | None, Parameter(help="A parameter to tune, leaving the rest. Repeat for more.")
    ] = None,
    generations: Annotated[int, Parameter(help="Rounds of the search.")] = 20,
    n: Annotated[
        int, Parameter(name=("--battles", "-n"), help="For each candidate and opponent.")
    ] = 200,
    fresh: Annotated[int, Parameter(help="Battles that measure the gain.")] = 4000,
    seed: Seed = None,
    out: Annotated[
        Path | None, Parameter(help="The variant's file. By default, ai/DOCTRINE-tuned.toml.")
    ] = None,
    overwrite: Annotated[bool, Parameter(help="Replace that file.", show_default=False)] = False,
    json: Json = False,
    jobs: Jobs = None,
    scheduler: Scheduler = None,
) -> None:
    """Search for a doctrine's best parameters."""
    tuning = ftsim.tune(
        scenario,
        side=side,
        doctrines=doctrines,
        against=against,
        rules=rules,
        set=set,
        only=only,
        seed=seed,
        out=out,
        overwrite=overwrite,
        jobs=jobs,
        scheduler=scheduler,
        generations=generations,
        n=n,
        fresh=fresh,
    )
    if json:
        print_json(tuning.to_json())
    else:
        _print(tuning)


def _print(tuning: Tuning) -> None:
    print_text(
        f"{tuning.scenario}, under {tuning.rules}: {tuning.search_battles:,} battles searched",
        "dim",
    )
    print_text(tuning.verdict, "bold")
    values = [[str(cell).lower() for cell in row.values()] for row in tuning.table()]
    print_table("Parameters", ("Parameter", "Before", "After"), values)
    scores = [
        (
            name,
            *(with_span(score.value, score.low, score.high) for score in (s.before, s.after)),
            f"{points(s.gain.value)} ({points(s.gain.low)} to {points(s.gain.high)})",
        )
        for name, s in tuning.against.items()
    ]
    print_table("Wins in fresh battles", ("Against", "Before", "After", "Gain"), scores)
    print_text("A draw earns nothing. Brackets hold 95% intervals.", "dim")
    for note in tuning.notes:
        print_text(f"\nNote: {note}", "yellow")
    path = Path(tuning.path)
    name = path.stem if path.parent == Path("ai") else tuning.path
    print_text(f"\nSaved {path}. Use it with --doctrine {command_line([f'{tuning.side}={name}'])}")
