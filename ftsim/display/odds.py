"""Odds as terminal tables and as a chart."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from itertools import groupby

from ftsim.display.charts import save_chart
from ftsim.display.plots import Lines, Series
from ftsim.display.terminal import print_table, print_text
from ftsim.model.reading.formula import Number
from ftsim.output.files import Output
from ftsim.tools.odds_result import Curve, Odds

_BAR = 40
_MOST_AMOUNTS = 40
_RARE = Fraction(1, 2000)
_EFFECTS = {
    "knock_out": "knocks out a system",
    "threshold_check": "forces a threshold check",
    "burn_out": "burns out",
    "backfire": "hurts the friend that it defends",
}


def _percent(chance: Number) -> str:
    if 0 < chance <= _RARE:
        return "<0.1%"
    return ">99.9%" if 1 - _RARE <= chance < 1 else f"{float(chance):.1%}"


def _figure(value: Number | float | None, scale: int = 1) -> str:
    return f"{float(value) * scale:.3f}" if value else "-"


def _name(curve: Curve) -> str:
    count = f"{curve.count} x " * (curve.count > 1)
    return f"{count}{curve.weapon} under {curve.rules}"


def _priced(curve: Curve) -> str:
    price = f" (mass {curve.mass:g}, {curve.points:g} points)" if curve.mass or curve.points else ""
    return _name(curve) + price


def _unit(curve: Curve) -> str:
    return "damage" if curve.against == "ships" else "kills"


def _defence(curve: Curve) -> str:
    if curve.against == "fighters":
        return "heavy fighters" if curve.defence.screens else "fighters"
    if curve.against != "ships":
        return curve.against
    levels = curve.defence._asdict().items()
    return ", ".join(f"{key.replace('_', ' ')} {n}" for key, n in levels if n) or "bare"


def print_odds(odds: Odds) -> None:
    print_text(odds.caption, "dim")
    by_weapon = _by_weapon(odds)
    for curves in by_weapon:
        if odds.range is None:
            _print_by_range(curves)
        else:
            _print_shot(curves[0])
    if odds.range is None and len(by_weapon) > 1:
        _print_side_by_side([curves[0] for curves in by_weapon])
    for note in odds.notes:
        print_text(f"\nNote: {note}", "yellow")


def _by_weapon(odds: Odds) -> list[list[Curve]]:
    return [list(curves) for _, curves in groupby(odds.curves, _name)]


def _print_shot(curve: Curve) -> None:
    ((distance, shot),) = curve.shots.items()
    figures = curve.figures(distance)
    print_text(f"\n{_priced(curve)}, range {float(distance):g}, {_defence(curve)}", "bold")
    if not shot.hit:
        print_text("No shot: it is out of range, or has no chance.")
        return
    exactly = f" ({shot.hit})" if 1 < shot.hit.denominator < 10**5 else ""
    print_text(f"Hits {_percent(shot.hit)}{exactly}. Mean {_unit(curve)} {float(shot.mean):.3f}.")
    if shot.by_layer:
        layers = ", ".join(f"{float(mean):.3f}" for mean in shot.by_layer)
        print_text(f"The layers of armour take {layers}, from the outermost, while they last.")
    if curve.defence.armour_boxes or shot.by_layer:
        print_text(f"Of that, {figures['mean_to_hull']:.3f} reaches the hull.")
    if curve.mass and curve.points:
        print_text(
            f"That is {figures['mean_per_mass']:.3f} per mass, "
            f"and {100 * figures['mean_per_point']:.3f} per 100 points."
        )
    for effect, chance in shot.effects.items():
        print_text(f"It {_EFFECTS[effect]} {_percent(chance)} of the time.")
    rows: list[tuple[str, ...]] = []
    at_least, likeliest = Fraction(1), max(shot.distribution.values())
    for amount, chance in shot.distribution.items():
        if chance < at_least and (at_least < 2 * _RARE or len(rows) == _MOST_AMOUNTS):
            rows.append((f"{amount}+", "", _percent(at_least), _percent(at_least)))
            break
        if chance >= _RARE / 10:
            bar = "#" * round(_BAR * chance / likeliest)
            rows.append((str(amount), bar, _percent(chance), _percent(at_least)))
        at_least -= chance
    print_table("", (_unit(curve).title(), "", "Chance", "At least"), rows, labels=2)


def _ranges(curves: Sequence[Curve]) -> list[tuple[str, Number]]:
    """The band edges or, where odds change within a band, every third range while they last."""
    marks = {edge for curve in curves for edge in curve.edges}
    smooth = [
        curve for curve in curves if not curve.edges and any(s.hit for s in curve.shots.values())
    ]
    for curve in smooth:
        live = [at for at, shot in curve.shots.items() if shot.hit]
        step = 3 if len(live) > 15 else 1
        marks |= {at for at in live if at % step == 0 and curve.shots[at].hit >= _RARE}
        marks |= set(live[-1:])
    return [(f"{'at' if smooth else 'to'} {float(at):g}", at) for at in sorted(marks)]


def _print_by_range(curves: list[Curve]) -> None:
    """Defences that make no difference from another share its column."""
    first = curves[0]
    alike: dict[tuple[Fraction, ...], list[Curve]] = {}
    for curve in curves:
        alike.setdefault(tuple(shot.mean for shot in curve.shots.values()), []).append(curve)
    headings = [" or\n".join(map(_defence, same)) for same in alike.values()]
    if len(alike) == 1 and len(curves) > 1:
        headings = ["any defence" if first.against == "ships" else headings[0]]
    has_layers = any(shot.by_layer for shot in first.shots.values())
    boxes = ["to hull"] * (has_layers or bool(first.defence.armour_boxes))
    rows = [
        [
            label,
            _percent(first.shots[at].hit),
            *(_figure(same[0].shots[at].mean) for same in alike.values()),
            *(_figure(first.figures(at)["mean_to_hull"]) for _ in boxes),
            _figure(first.figures(at)["mean_per_mass"]),
            _figure(first.figures(at)["mean_per_point"], 100),
        ]
        for label, at in _ranges([first])
    ]
    if rows:
        columns = ["Range", "Hit", *headings, *boxes, "per\nmass", "per 100\npoints"]
        print_table(f"{_priced(first)}: mean {_unit(first)}", columns, rows)
    if rows and len(alike) > 1:
        print_text(f"Hit, per mass and per 100 points are for: {_defence(first)}.", "dim")


def _short_names(curves: Sequence[Curve], joiner: str) -> list[str]:
    parts: list[Callable[[Curve], str]] = [lambda curve: curve.weapon, lambda curve: curve.rules]
    differing = [part for part in parts if len(set(map(part, curves))) > 1] or parts
    return [joiner.join(part(curve) for part in differing) for curve in curves]


def _print_side_by_side(curves: list[Curve]) -> None:
    measures = {"": ("mean", 1), " per mass": ("mean_per_mass", 1)}
    measures[" per 100 points"] = ("mean_per_point", 100)
    for words, (key, scale) in measures.items():
        rows = [
            [label, *(_figure(curve.figures(at)[key], scale) for curve in curves)]
            for label, at in _ranges(curves)
        ]
        title = f"Side by side: mean {_unit(curves[0])}{words} ({_defence(curves[0])})"
        print_table(title, ["Range", *_short_names(curves, "\n")], rows)


def _at_least(name: str, chances: Mapping[int, Fraction], amounts: range) -> Series:
    tails = [sum(chances[n] for n in chances if n >= least) for least in amounts]
    return Series(name, amounts, [float(tail) for tail in tails])


def draw_odds(odds: Odds, output: Output) -> None:
    """One weapon against each defence, several side by side, or with a range the distribution."""
    curves = [each[0] for each in _by_weapon(odds)]
    names, first = _short_names(curves, ", "), curves[0]
    weapons = " and ".join(dict.fromkeys(curve.weapon for curve in curves))
    subject = _name(first) if len(curves) == 1 else weapons
    if len(curves) == len(odds.curves) or len(curves) > 1:
        subject += f" ({_defence(first)})"
    if odds.range is not None:
        shots = [shot.distribution for curve in curves for shot in curve.shots.values()]
        most = max(n for shot in shots for n in shot if shot[n] >= max(shot.values()) / 500)
        series = [_at_least(*line, range(most + 2)) for line in zip(names, shots, strict=True)]
        title, unit = f"{subject}, range {odds.range:g}", _unit(first).title()
        plot = Lines(unit, "Chance of at least this", series, percent=True)
    else:
        lines = dict(zip(names, curves, strict=True))
        if len(curves) == 1:
            distinct = {tuple(s.mean for s in c.shots.values()): c for c in reversed(odds.curves)}
            lines = {_defence(curve): curve for curve in odds.curves if curve in distinct.values()}
        series = []
        for name, curve in lines.items():
            means = [float(shot.mean) for shot in curve.shots.values()]
            series.append(Series(name, [0.0, *map(float, curve.shots)], means[:1] + means))
        title, plot = subject, Lines("Range", f"Mean {_unit(first)}", series, steps=True)
    save_chart(title, plot, output)
