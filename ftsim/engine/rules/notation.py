"""Vector orders as players write them: "TP3, MD6"."""

import re

from ftsim.engine.rules.vector import (
    AHEAD,
    ASTERN,
    MOST_STEPS,
    PORT,
    ROTATE,
    STARBOARD,
    next_step,
    steps_of,
    then_rotate,
    then_thrust,
)
from ftsim.engine.terms import Order

_THRUSTS = {"MD": AHEAD, "PS": STARBOARD, "PR": ASTERN, "PP": PORT}
_STEP = re.compile(r"(MD|PS|PR|PP|TS|TP)([0-9]{1,2})(?:@([0-9]{1,2}))?")


def vector_order(text: str) -> Order:
    """At the top of a doctrine's file: an order such as "TP3, MD6".

    An advanced drive's burn towards 4 o'clock from the bow is "MD6@4".
    """
    order, words = Order(0, 0), text.upper().replace(",", " ").split()
    for at, word in enumerate(words):
        step = _STEP.fullmatch(word)
        if not step or (step[3] and step[1] != "MD"):
            raise ValueError(f'"{word}" is no step. Write one like MD4, TP3, TS1, PP1, PS1 or PR1.')
        if at == MOST_STEPS + words[0].startswith("T"):
            raise ValueError(f"an order has at most {MOST_STEPS} steps after its first rotation")
        if step[1] in _THRUSTS:
            order = then_thrust(order, int(step[2]), int(step[3] or _THRUSTS[step[1]]))
        else:
            order = then_rotate(order, int(step[2]) * (1 if step[1] == "TS" else -1))
    return order


def notation_of(order: Order) -> str:
    """Empty for a ship that drifts."""
    names = {way: name for name, way in _THRUSTS.items()}
    words, steps = [_rotation(order.turn)] * bool(order.turn), steps_of(order)
    while steps:
        what, amount, steps = next_step(steps)
        if what == ROTATE:
            words.append(_rotation(amount if amount <= 6 else amount - 12))
        else:
            words.append(f"{names[what]}{amount}" if what in names else f"MD{amount}@{what}")
    return ", ".join(words)


def _rotation(points: int) -> str:
    return f"TS{points}" if points > 0 else f"TP{-points}"
