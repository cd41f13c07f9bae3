"""ftsim: an unofficial simulator of the starship wargame Full Thrust.

Each command has a function of the same name here. They load on first use, so that importing
ftsim costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from ftsim.errors import DoctrineError, FtsimError, InputError
from ftsim.version import __version__ as __version__

if TYPE_CHECKING:
    from ftsim.display.report import report
    from ftsim.replays.replay import replay
    from ftsim.study.commands.balance import balance
    from ftsim.study.commands.compare import compare
    from ftsim.study.commands.rerun import rerun
    from ftsim.study.commands.run import run
    from ftsim.study.commands.sweep import sweep
    from ftsim.study.commands.tournament import tournament
    from ftsim.study.commands.tune import tune
    from ftsim.study.storage.opening import rows
    from ftsim.tools.check import check
    from ftsim.tools.listing import list_ as list
    from ftsim.tools.new import new
    from ftsim.tools.odds import odds

__all__ = [
    "DoctrineError",
    "FtsimError",
    "InputError",
    "balance",
    "check",
    "compare",
    "list",
    "new",
    "odds",
    "replay",
    "report",
    "rerun",
    "rows",
    "run",
    "sweep",
    "tournament",
    "tune",
]

_ELSEWHERE = {
    "list": ("study.listing", "list_"),
    "report": ("display.report", "report"),
    "rerun": ("study.study_file", "rerun"),
    "rows": ("study.stored", "rows"),
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'ftsim' has no attribute {name!r}")
    module, function = _ELSEWHERE.get(name, (f"study.{name}", name))
    return getattr(import_module(f"ftsim.{module}"), function)


def __dir__() -> Any:
    return __all__
