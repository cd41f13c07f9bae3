"""Everything that a battle consists of. A doctrine sees all of it but the fields marked Secret."""

from ftsim.engine.state.battle import Batch, Battle, Flight, Line, Sheet, Ship, Side, System, View
from ftsim.engine.state.counts import FlightTally, ShipTally, SideSurvey, WeaponTally
from ftsim.engine.state.fixed import (
    GUIDE,
    Craft,
    Design,
    Doctrine,
    Fit,
    Goal,
    Odds,
    OddsTable,
    Result,
    Rules,
    Table,
)
from ftsim.engine.state.workspace import Entry, Shot, Workspace

__all__ = [
    "GUIDE",
    "Batch",
    "Battle",
    "Craft",
    "Design",
    "Doctrine",
    "Entry",
    "Fit",
    "Flight",
    "FlightTally",
    "Goal",
    "Line",
    "Odds",
    "OddsTable",
    "Result",
    "Rules",
    "Sheet",
    "Ship",
    "ShipTally",
    "Shot",
    "Side",
    "SideSurvey",
    "System",
    "Table",
    "View",
    "WeaponTally",
    "Workspace",
]
