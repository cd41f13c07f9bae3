"""One battle, played a phase at a time with its log on. This is all that a replay needs."""

from collections.abc import Iterator

from attrs import frozen

from ftsim.engine.arena import Arena
from ftsim.engine.build.battle import Commission
from ftsim.engine.referee.geometry import Position
from ftsim.engine.results.columns import Integers
from ftsim.engine.rules.movement import midway
from ftsim.engine.rules.notation import notation_of
from ftsim.engine.state import Entry, Flight, Ship
from ftsim.engine.terms import Order
from ftsim.model.scenario.setup import Setup


@frozen
class Phase:
    name: str
    """One of the rule set's `sequence`, "arrivals", "events", or one that an optional rule adds."""
    log: list[Entry]
    """What happened in it. The entries hold until the next phase is played."""
    ends_turn: bool


class SteppedBattle:
    def __init__(self, setup: Setup, commission: Commission) -> None:
        self.setup, self.arena = setup, Arena(setup, commission, 1, logging=True)
        self.state = self.arena.battles[0]
        """The battle as it stands after the phase last given."""
        built = self.arena.built
        self.names, self.parts, self.placed = built.names, built.parts, list(built.ids)
        """By id: each ship's and flight's name, and each ship's systems and start."""
        self.weapons = built.design_builder.causes
        """By the number that the log gives."""
        self.units: list[Ship | Flight] = [*self.state.ships, *self.state.flights]
        """By id."""
        self.row: Integers | None = None
        """Once the battle is over."""

    def play(self, seed: int, number: int) -> Iterator[Phase]:
        """Raises BattleFaultError after the phase in which a doctrine was at fault."""
        workspace = self.state.workspace
        for name in self._phases(seed, number):
            log, workspace.logged = [workspace.log[at] for at in range(workspace.logged)], 0
            yield Phase(name, log, name == self.arena.last_phase)

    def midway(self, ship_id: int) -> Position:
        """Of the move that a ship has just made."""
        return midway(self.state.ships[ship_id])

    def as_written(self, ship_id: int) -> str:
        """The vector order that a ship has just carried out."""
        ship = self.state.ships[ship_id]
        return notation_of(Order(ship.turn, ship.accelerate))

    def _phases(self, seed: int, number: int) -> Iterator[str]:
        self.row = yield from self.arena.step(seed, number)
