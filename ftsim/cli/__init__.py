"""The ftsim command. Each subcommand is a thin layer over the function of the same name."""

import gc
import os
import sys
from collections.abc import Sequence

lazy from cyclopts import App, CycloptsError, Parameter

from ftsim import __version__
from ftsim.engine.native.start_up import start_quickly
from ftsim.errors import FtsimError
lazy from ftsim.display.terminal import printable

_COMMANDS = {
    "run": ("run:run", "Play a scenario many times: who wins, and why."),
    "replay": ("replay:replay", "Show one battle turn by turn."),
    "tournament": ("tournament:tournament", "Play every doctrine against every other."),
    "compare": ("compare:compare", "Measure what a change of rules or values does."),
    "sweep": ("sweep:sweep", "Chart the win rate over a range of one or two values."),
    "balance": ("balance:balance", "Find the value, or the price, that makes a fight even."),
    "league": ("league:league", "Rank designs or fleets at equal points."),
    "price": ("price:price", "Find what a weapon or system should cost."),
    "design": ("design:design", "Search for the ships that do best for their points."),
    "tune": ("tune:tune", "Search for a doctrine's best parameters."),
    "odds": ("odds:odds", "Work out a weapon's exact odds."),
    "rerun": ("rerun:rerun", "Run study files."),
    "report": ("report:report", "Turn stored results into a web page or a spreadsheet."),
    "check": ("check:check", "Check files, and price their ships."),
    "list": ("listing:list_", "List scenarios, rule sets, designs, weapons and doctrines."),
    "new": ("new:new", "Write a starter scenario, rule file, doctrine or study."),
}


def _app() -> App:
    app = App(
        name="ftsim",
        help="An unofficial simulator of the starship wargame Full Thrust.",
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=(), json_list=False, json_dict=False),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    for at, (name, (target, about)) in enumerate(_COMMANDS.items()):
        app.command(f"ftsim.cli.{target}", name=name, help=about, sort_key=at)
    return app


def execute(arguments: Sequence[str] | None = None) -> int:
    """Run a command line, and give its exit status."""
    try:
        _app()(arguments, exit_on_error=False)
        sys.stdout.flush()
    except CycloptsError:
        return 2
    except FtsimError as error:
        print(printable(str(error)), file=sys.stderr)
        return 2
    except UnicodeEncodeError:  # Python passes on the bytes of a name that it could not decode
        print(
            "A name of a file or folder has letters that this locale lacks. Rename it, or set "
            "PYTHONUTF8=1.",
            file=sys.stderr,
        )
        return 2
    return 0


def main() -> None:
    keep_for_next_start = start_quickly()
    # A thread between two stretches of compiled play must not wait long for one that is setting up.
    sys.setswitchinterval(0.0005)
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    try:
        status = execute()
        keep_for_next_start()
        gc.freeze()  # or Python would sift all of Numba's objects on its way out
        sys.exit(status)
    except KeyboardInterrupt:
        print("\nStopped. Rows that were stored are kept.", file=sys.stderr, flush=True)
        os._exit(130)  # without waiting for a thread to finish a long battle
    except BrokenPipeError:
        os._exit(141)  # the reader, such as head, has seen enough
    except OSError as error:  # such as output sent to a full disk, or a closed pipe on Windows
        print(f"Stopped: {error}.", file=sys.stderr, flush=True)
        os._exit(2)
