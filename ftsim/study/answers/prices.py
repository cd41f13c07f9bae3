"""What `price` gives back, in figures and in words, and as an overlay."""

from typing import Any, Literal

import tomli_w
from attrs import field, frozen

from ftsim.model.reading.formula import MOST_CHARACTERS
from ftsim.model.reading.names import counted, some_of
from ftsim.model.rules.rule_set import RuleSet
from ftsim.output.figures import in_points
from ftsim.study.answers.answer import Answer
from ftsim.study.answers.why import Why

type Trouble = Literal["mass", "useless"]


@frozen(kw_only=True)
class Priced:
    """For one mount with its usual arcs, on the middling hull of those that carried it."""

    type: str
    class_: int | None
    setting: str | None = None
    mass: float
    listed: float
    fair: float
    """Under 0 if a ship would have to be paid to carry it."""
    low: float
    high: float
    spread: tuple[float, float]
    """The least and most over the hulls, the opponents and the ways of flying."""
    by_hull: dict[str, float]
    by_opponent: dict[str, float]
    by_flying: dict[str, float]
    trouble: Trouble | None
    """Why no price will do, if none will."""
    flown: str
    why: Why | None
    standing: str = field(init=False)
    """Empty if the listed price cannot be told from the fair one."""

    @standing.default
    def _standing(self) -> str:
        if self.trouble:
            return "no price"
        return "too cheap" if self.listed < self.low else "too dear" * (self.listed > self.high)


@frozen(kw_only=True)
class Prices(Answer):
    rules: str
    seed: int
    battles: int
    items: dict[str, Priced]
    overlay: str | None = None
    """The file that the fair prices were written to."""

    def table(self) -> list[dict[str, Any]]:
        return [
            {"item": name, "rules": self.rules}
            | {key: getattr(item, key) for key in ("mass", "listed", "fair", "low", "high")}
            | {"spread_low": item.spread[0], "spread_high": item.spread[1], "trouble": item.trouble}
            for name, item in self.items.items()
        ]


def _span(values: dict[str, float]) -> str:
    return f"{in_points(min(values.values()))} to {in_points(max(values.values()))}"


def sentence_for(name: str, item: Priced) -> str:
    if item.trouble == "useless":
        return f"No price will do for {name}: it was of no clear use in these battles."
    groups = {"hull": item.by_hull, "opponent": item.by_opponent, "flying": item.by_flying}
    spread = ", ".join(f"{_span(own)} by {what}" for what, own in groups.items() if len(own) > 1)
    spread = f"; it goes from {spread}" * bool(spread)
    figure = f"{in_points(item.fair)} points ({in_points(item.low)} to {in_points(item.high)})"
    if item.trouble:
        return (
            f"No price will do for {name}: its mass of {item.mass:g} is the trouble, since even "
            f"free it gives less than the weapons that it displaces. It is worth {figure}{spread}."
        )
    standing = f"is {item.standing}" if item.standing else "cannot be told from fair"
    return (
        f"A fair price for {name} is {figure} on average, so its listed {item.listed:g} "
        f"{standing}{spread}."
    )


def verdict_on(items: dict[str, Priced], rules: str) -> str:
    if len(items) <= 3:
        return "\n".join(sentence_for(name, item) for name, item in items.items())

    def error(name: str) -> float:
        item = items[name]
        return -abs(item.fair - item.listed) / max(item.fair, item.listed, 1e-9)

    def those(standing: str) -> list[str]:
        return sorted((name for name in items if items[name].standing == standing), key=error)

    def told(names: list[str]) -> str:
        prices = ((name, items[name].listed, in_points(items[name].fair)) for name in names)
        return some_of([f"{n} (listed {listed:g}, fair {fair})" for n, listed, fair in prices], 3)

    cheap, dear, hopeless = those("too cheap"), those("too dear"), those("no price")
    heavy = sum(item.trouble == "mass" for item in items.values())
    counts = {
        "too cheap": len(cheap),
        "too dear": len(dear),
        "too heavy at any price": heavy,
        "of no clear use in these battles": len(hopeless) - heavy,
        "near enough to fair that the battles cannot tell": len(those("")),
    }
    *rest, last = (f"{n} {'are' if n > 1 else 'is'} {what}" for what, n in counts.items() if n)
    text = (
        f"Of {counted(len(items), 'item')} under {rules}, on average over the hulls and opponents "
        f"tried, {', '.join(rest)}{' and ' * bool(rest)}{last}."
    )
    text += f" Too cheap: {told(cheap)}." * bool(cheap) + f" Too dear: {told(dear)}." * bool(dear)
    return text + f" No price will do for {some_of(hopeless, 5)}." * bool(hopeless)


def _fair(text: str, item: Priced | None, room: int) -> str | int:
    if item is None:
        return int(text) if text.isdecimal() else text
    fair = max(0, round(item.fair))
    scaled = f"round(({text}) * {fair} / {item.listed:g})"
    return scaled if item.listed and not text.isdecimal() and len(scaled) <= room else fair


def overlay_of(items: dict[str, Priced], rules: RuleSet) -> bytes:
    """Each listed formula is scaled, so that arcs and the like still count as they did.

    One that would then pass the limit on a formula's length becomes a flat price.
    """
    written: dict[str, Any] = {"about": f"Fair prices under {rules.name}, from ftsim price"}
    priced = {(i.type, i.class_, i.setting or ""): i for i in items.values() if not i.trouble}
    for name in dict.fromkeys(name for name, *_ in priced):
        rule, entries = rules.fittings[name], list[str | int]()
        for class_ in range(1, rule.classes + 1) or [None]:
            text = rule.points.entries[min(class_ or 1, len(rule.points.entries)) - 1]
            room = (MOST_CHARACTERS - 20) // len(rule.each_setting) - 2
            own = [_fair(text, priced.get((name, class_, s)), room) for s in rule.each_setting]
            entries.append(f"pick(setting, {', '.join(map(str, own))})" if own[1:] else own[0])
        section = written.setdefault("weapons" if name in rules.weapons else "systems", {})
        section[name] = {"points": entries if rule.classes else entries[0]}
    return tomli_w.dumps(written).encode()
