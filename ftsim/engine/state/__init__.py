"""Everything that a battle consists of. A doctrine sees all of it but the fields marked Secret."""

from ftsim.engine.state.battle import Batch, Battle, Flight, Line, Sheet, Ship, Side, System, View
from ftsim.engine.state.counts import FlightTally, ShipTally, SideSurvey, WeaponTally
from ftsim.engine.state.fixed import (
    GUIDE,
    Craft,
    Design,
    Doctrine,
    Drive,
    Fit,
    Goal,
    Odds,
    OddsTable,
    Result,
    Table,
)
from ftsim.engine.state.layout import Layout, Piece, Roll, Spot, Start
from ftsim.engine.state.rules import Feature, Hazard, Mine, Options, Rules
from ftsim.engine.state.workspace import Entry, Shot, Wake, Workspace

__all__ = [
    "GUIDE",
    "Batch",
    "Battle",
    "Craft",
    "Design",
    "Doctrine",
    "Drive",
    "Entry",
    "Feature",
    "Fit",
    "Flight",
    "FlightTally",
    "Goal",
    "Hazard",
    "Layout",
    "Line",
    "Mine",
    "Odds",
    "OddsTable",
    "Options",
    "Piece",
    "Result",
    "Roll",
    "Rules",
    "Sheet",
    "Ship",
    "ShipTally",
    "Shot",
    "Side",
    "SideSurvey",
    "Spot",
    "Start",
    "System",
    "Table",
    "View",
    "Wake",
    "WeaponTally",
    "Workspace",
]
