"""Telling the user which doctrine went wrong, where, and how to see it again."""

from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from ftsim.doctrine.loader.linking import last_raised
from ftsim.doctrine.loader.running import users_line
from ftsim.engine.arena import Arena, BattleFaultError
from ftsim.engine.rules.notation import notation_of
from ftsim.engine.state import Battle
from ftsim.engine.terms import Fault, Hook, Order
from ftsim.errors import DoctrineError
from ftsim.output.shell import command_line
from ftsim.play.match import Match

_ILLEGAL = {
    Fault.TOO_SHARP: "a sharper turn than it can make",
    Fault.TOO_MUCH_THRUST: "more thrust than it has",
    Fault.BACKWARDS: "a speed below 0",
    Fault.CANNOT_JUMP: "a jump, which needs a working FTL drive and no other thrust",
    Fault.NOT_ITS_SYSTEM: "a system that the ship does not have",
    Fault.NOT_READY: "a system that is lost, empty or already used this turn",
    Fault.NOT_AN_ENEMY: "a target that is not an enemy in play",
    Fault.NO_SHOT: "a shot that is out of arc or range, or has no chance to hit",
    Fault.NO_FIRE_CONTROL: "more targets than it has fire controls for",
    Fault.TOO_FAR: "a longer move than it can make",
    Fault.TOO_MANY_LAUNCHES: "more groups than it can launch in a turn",
    Fault.NOT_REPAIRABLE: "a repair that is not needed, not possible or already ordered",
    Fault.TOO_MANY_PARTIES: "more repair parties than it has, or than may share a job",
    Fault.WRONG_ORDER: "an order that belongs to another decision",
    Fault.BAD_PUSH: "a push that is too long, one too many, or in a direction that has no thruster",
    Fault.NOT_IN_THE_RULES: "an order of an optional rule that is switched off",
    Fault.CANNOT_ROLL: "a roll that it has no thrust for",
    Fault.NOT_A_FRIEND: "a screen for something that is not a friendly ship in play",
    Fault.CANNOT_GIVE: "an amount that the rules do not allow, or that it cannot pay for",
    Fault.CORE_SYSTEM: "an aimed shot at a core system",
}
_CRASHED = (
    "crashed the process that ran it. Look for a call that ends the program, an index outside an "
    "array in an inner_loop, or a list or array that grows without end."
)


class CrashError(Exception):
    """Raised in place of a decision that is known to kill the process."""


def blame(match: Match, arena: Arena, battle: Battle, seed: int, what: str) -> DoctrineError:
    """An error about the question that `battle` last put to a doctrine."""
    asked, unit = arena.last_asked(battle)
    doctrine, side = asked.name, match.sides[battle.asked.side.number]
    subject = f"side {side}" if unit is None else f"{unit} ({side})"
    return DoctrineError(
        f'Doctrine "{doctrine}", in {Hook(battle.hook).name.lower()} for {subject} on turn '
        f"{battle.turn}, {what}\n"
        "The run is stopped and nothing from it is scored. To see the battle:\n"
        f"  ftsim replay {command_line(match.request.arguments())} "
        f"--seed {seed} --battle {battle.number}"
    )


@contextmanager
def blaming(match: Match, arena: Arena, seed: int) -> Iterator[None]:
    """Turns a fault that stops a battle into a DoctrineError."""
    try:
        yield
    except BattleFaultError as fault:
        raise _explain(match, arena, fault.battle, seed) from None


def _explain(match: Match, arena: Arena, battle: Battle, seed: int) -> DoctrineError:
    error = vars(last_raised).pop("error", None)
    if battle.fault != Fault.RAISED:
        return blame(match, arena, battle, seed, _illegal(battle))
    source = arena.last_asked(battle)[0].source
    if isinstance(error, KeyboardInterrupt):
        raise error
    if isinstance(error, CrashError):
        return blame(match, arena, battle, seed, _CRASHED)
    if not match.plain and (error is None or len(arena.battles) > 1):
        # Compiled code leaves no traceback, so play the battle again as Python to get one.
        try:
            Arena(match.setup, evolve(match, plain=True).commission, 1).play(seed, battle.number, 1)
        except BattleFaultError:
            error = vars(last_raised).pop("error", error)
    what = "raised an error."
    if error is not None:
        what = f"raised {type(error).__name__}: {error}\n{users_line(error, source)}"
    return blame(match, arena, battle, seed, what)


def _illegal(battle: Battle) -> str:
    what = f"gave an illegal order: {_ILLEGAL[Fault(battle.fault)]}."
    if battle.hook != Hook.HELM:
        return what
    ship = battle.ships[battle.subject]
    if ship.is_vector:
        order = notation_of(Order(ship.turn, ship.accelerate))
        return (
            f"{what} It ordered {order}, with thrust {ship.thrust}, under vector movement. There "
            "Order(turn, accelerate) is a rotation and then a burn, and a ship slows by burning "
            "against its course. legal_moves and steer_for give orders that suit any movement."
        )
    return (
        f"{what} It ordered turn {ship.turn} and accelerate {ship.accelerate}, at speed "
        f"{ship.speed}, with thrust {ship.thrust} of which {ship.turn_limit} may go on turning."
    )
