"""ftsim: an unofficial simulator of the starship wargame Full Thrust.

Each command has a function of the same name here. They load on first use, so that importing
ftsim costs nothing.
"""

from ftsim.errors import DoctrineError, FtsimError, InputError
from ftsim.version import __version__ as __version__
lazy from ftsim.display.report import report
lazy from ftsim.replays.replay import replay
lazy from ftsim.study.commands.balance import balance
lazy from ftsim.study.commands.compare import compare
lazy from ftsim.study.commands.design import design
lazy from ftsim.study.commands.league import league
lazy from ftsim.study.commands.price import price
lazy from ftsim.study.commands.rerun import rerun
lazy from ftsim.study.commands.run import run
lazy from ftsim.study.commands.sweep import sweep
lazy from ftsim.study.commands.tournament import tournament
lazy from ftsim.study.commands.tune import tune
lazy from ftsim.study.storage.opening import rows
lazy from ftsim.tools.check import check
lazy from ftsim.tools.listing import list_ as list
lazy from ftsim.tools.new import new
lazy from ftsim.tools.odds import odds

__all__ = [
    "DoctrineError",
    "FtsimError",
    "InputError",
    "balance",
    "check",
    "compare",
    "design",
    "league",
    "list",
    "new",
    "odds",
    "price",
    "replay",
    "report",
    "rerun",
    "rows",
    "run",
    "sweep",
    "tournament",
    "tune",
]
