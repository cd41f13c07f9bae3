"""What `design` gives back: its ships, what they have in common, and their file."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import tomli_w
from attrs import frozen

from ftsim.model.reading.names import some_of
from ftsim.model.ships.kits import attacks_ships
from ftsim.model.ships.shipyard import Build
from ftsim.output.figures import percent
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.why import Why
from ftsim.study.stats.intervals import Estimate


@frozen(kw_only=True)
class FoundDesign:
    points: int
    score: float
    """Against the standard opponents at equal points, on dice that the search never rolled."""
    low: float
    high: float
    worth: float
    """The price at which it would be even with them."""
    answers: str | None
    """The design that it was made to beat, if not those."""
    beats: tuple[str, ...]
    beaten_by: tuple[str, ...]
    about: str
    design: dict[str, Any]
    """As a design file has it."""
    flown: str
    why: Why


@frozen(kw_only=True)
class Designs(Answer):
    rules: str
    seed: int
    battles: int
    designs: dict[str, FoundDesign]
    in_common: tuple[str, ...]
    dominant: str | None
    """A design that beats the rest, and to which an answer was sought in vain."""
    cycles: tuple[tuple[str, ...], ...]
    scores: dict[str, dict[str, Estimate]]
    """Of each against each other, and against each opponent."""
    path: str | None

    def table(self) -> list[dict[str, Any]]:
        keys = ("points", "score", "low", "high", "worth", "about")
        return [
            {"design": name, "rules": self.rules} | {key: getattr(found, key) for key in keys}
            for name, found in self.designs.items()
        ]


def described(built: Build) -> str:
    design = built.design
    drive = "advanced " * bool(design.advanced_drive and design.thrust)
    parts = [f"mass {design.mass}", f"{drive}thrust {design.thrust}"]
    parts += [f"{key} {n}" for key in ("hull", "rows", "screens") if (n := getattr(design, key))]
    parts += [f"armour {'/'.join(map(str, design.layers))}"] * any(design.layers)
    labels = Counter(
        mount.label + f" ({mount.fighter.name})" if mount.fighter else mount.label
        for mount in built.mounts
    )
    return ", ".join([*parts, *(f"{count} {label}" for label, count in labels.items())])


def in_common(winners: Sequence[Build], stock: Sequence[Build]) -> tuple[str, ...]:
    """What holds for every winner, with the stock opponents' figure beside it."""

    def span(values: Sequence[float], style: str = ".0f") -> str:
        least, most = (f"{each:{style}}" for each in (min(values), max(values)))
        return least if least == most else f"{least} to {most}"

    def beside(what: str, values: Sequence[Sequence[float]], style: str = ".0f") -> str:
        return f"{what} {span(values[0], style)} (stock: {span(values[1], style)})"

    groups = (winners, stock)
    found = [
        beside(key, [[getattr(built.design, key) for built in each] for each in groups])
        for key in ("mass", "thrust", "screens")
    ]
    found.append(beside("armour", [[sum(b.design.layers) for b in each] for each in groups]))
    if winners[0].design.hull:
        shares = [[sum(b.rows) / b.design.mass for b in each] for each in groups]
        found.append(beside("hull boxes for their mass", shares, ".0%"))
    found += ["an advanced drive"] * all(built.design.advanced_drive for built in winners)
    counts = [Counter(mount.label for mount in built.mounts) for built in winners]
    shared = [label for label in counts[0] if all(label in each for each in counts)]
    found += [f"{span([each[label] for each in counts])} {label}" for label in shared]
    carried = {mount.label for built in winners for mount in built.mounts}
    support = {m.label: None for built in stock for m in built.mounts if not attacks_ships(m)}
    return (*found, *(f"no {label}" for label in support if label not in carried))


def verdict_on(
    designs: dict[str, FoundDesign],
    dominant: str | None,
    cycles: Sequence[Sequence[str]],
    opponents: Sequence[str],
    rules: str,
) -> str:
    name, best = next(iter(designs.items()))
    text = (
        f"The best design found under {rules}, {name}, scores {percent(best.score, 0)} "
        f"({percent(best.low, 0)} to {percent(best.high, 0)}) against the standard opponents at "
        f"equal points: {best.about}, for {best.points:,.0f} points and worth about "
        f"{best.worth:,.0f}."
    )
    if dominant == name:
        return f"{text} It dominates: a search for an answer to it found none."
    if dominant:
        return (
            f"{text} But {dominant} ({designs[dominant].about}) dominates: it beats every "
            "opponent, and a search for an answer to it found none."
        )
    if cycles:
        return f"{text} No design dominates: {' beats '.join([*cycles[0], cycles[0][0]])}."
    if best.beaten_by:
        return f"{text} It does not dominate, since it loses to {some_of(best.beaten_by, 3)}."
    if {*opponents} <= {*best.beats}:
        return f"{text} It beats every opponent, but no answer was sought to this very design."
    return f"{text} Nothing that was tried beats it, but it does not clearly beat every opponent."


def design_file(designs: dict[str, FoundDesign], rules: str, spec: str) -> bytes:
    """`spec` is how the file must name the rules."""
    ships = {name: {"about": found.about} | found.design for name, found in designs.items()}
    about = f"Found by ftsim design under {rules}"
    return tomli_w.dumps({"about": about, "rules": spec, "designs": ships}).encode()
