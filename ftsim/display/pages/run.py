"""The page for `run`."""

from collections import defaultdict
from typing import Any

from ftsim.display.page import Block, Chart, Json, Page, Table, span
from ftsim.display.pages.why import why_blocks
from ftsim.display.plots import Dots, Lines, Series
from ftsim.output.figures import out_of_100, percent, score, short_of

_MOST_SHIPS_NAMED = 24
_ENDINGS = {
    "no-ships": "no enemy ship left",
    "exit": "got out",
    "exit-stopped": "too few enemy ships got out",
    "target-destroyed": "a named enemy ship was lost",
    "target-fled": "a ship that the enemy had to protect fled",
    "broke": "the enemy broke",
    "held-out": "held out",
    "points": "on points",
    "score": "on victory points",
    "losses": "the enemy had lost more when the turns ran out",
    "time-out": "out of turns",
}


def page(result: Json) -> Page:
    sides, battles = result["sides"], result["battles"]
    keys = ("win_rate", "low", "high", "spread")
    wins = Series("", list(sides), *([side.get(key) for side in sides.values()] for key in keys))
    lengths = Series(
        "", [int(turns) for turns in result["lengths"]], list(result["lengths"].values())
    )
    blocks: list[Block] = [
        Chart("Win rates", Dots("Battles won, with 95% interval", [wins], 0.5)),
        _sides(result),
        *_other_ways(result),
        _endings(result),
        *_explained(result["explanation"]),
        Chart("Length of battles", Lines("Turns", "Battles", [lengths])),
    ]
    title = (
        f"{result['title']}, under {result['rules']}: {battles:,} battles, seed {result['seed']}"
    )
    return Page(title, result["verdict"], blocks)


def _sides(result: Json) -> Table:
    rows = [
        (
            name,
            side["doctrine"],
            percent(side["win_rate"]),
            span(side["low"], side["high"]),
            f"{short_of(side['ships_lost'], 1, 0, side['ships'])} of {side['ships']}",
            short_of(side["points_lost"], 0, 0, side["points"], style=",")
            + f" of {side['points']:,}",
        )
        for name, side in result["sides"].items()
    ]
    columns = ("Side", "Doctrine", "Wins", "95% interval", "Ships lost", "Points lost")
    caption = f"Draws: {result['draws']:,}. Mean length: {result['mean_turns']:.1f} turns."
    if scores := (result["explanation"] or {}).get("scores"):
        means = ", ".join(f"{side} {score(mean)}" for side, mean in scores.items())
        caption += f" Mean scores: {means}."
    return Table("Result", columns, rows, 2, caption)


def _other_ways(result: Json) -> list[Table]:
    sides = result["sides"]
    if not (ways := result.get("other_ways")):
        return []
    rows = [("the best way found", *(percent(side["win_rate"], 0) for side in sides.values()))]
    rows += [(way["about"], *(percent(r, 0) for r in way["win_rates"].values())) for way in ways]
    flown = [name for name, side in sides.items() if side["flown"]]
    columns = (
        f"{'Both sides' if flown[1:] else flown[0]} flown",
        *(f"{name} wins" for name in sides),
    )
    battles = ways[0]["battles"]
    caption = (
        f"Each other way played {battles:,} battles, so it is good to about "
        f"{100 / battles**0.5:.0f} points."
    )
    return [Table("How much the flying matters", columns, rows, 1, caption)]


def _endings(result: Json) -> Table:
    winners = {name: side["won_by"] for name, side in result["sides"].items()}
    drawn = {
        "no-ships": "both fleets gone",
        "time-out": "out of turns",
        "points": "level on points",
        "score": "level on victory points",
        "exit": "both sides got out",
    }
    rows = [
        (name, _ENDINGS[why], percent(count / result["battles"]))
        for name, reasons in winners.items()
        for why, count in reasons.items()
    ]
    rows += [
        ("draw", drawn.get(why, "both sides were beaten at once"), percent(n / result["battles"]))
        for why, n in result["drawn_by"].items()
    ]
    return Table("How battles ended", ("Winner", "How", "Share of battles"), rows, 2)


def _explained(explanation: Json) -> list[Block]:
    weapons, flights = explanation["weapons"], explanation["flights"]
    fired = [
        Series(
            f"{weapon['name']} ({weapon['side']})",
            ranges := range(max(map(int, weapon["ranges"])) + 1),
            [weapon["ranges"].get(str(at), 0) / explanation["battles"] for at in ranges],
        )
        for weapon in weapons
        if weapon["ranges"]
    ]
    blocks: list[Block] = [_ships(explanation["ships"])]
    blocks += [_weapons(weapons, bool(flights))] * bool(weapons)
    blocks += [_flights(flights)] * bool(flights)
    blocks += why_blocks(explanation.get("why", {}), "Side")
    chart = Chart("Ranges fired at", Lines("Range", "Shots a battle", fired, steps=True))
    return blocks + [chart] * bool(fired)


def _ships(ships: list[Json]) -> Table:
    """A large fleet is shown by design."""
    groups: dict[tuple[str, str], list[Json]] = defaultdict(list)
    by = "name" if len(ships) <= _MOST_SHIPS_NAMED else "design"
    for ship in ships:
        groups[ship["side"], ship[by]].append(ship)
    fates = list(dict.fromkeys(["survived", "destroyed", *(f for s in ships for f in s["fates"])]))
    rows = []
    for (side, name), group in groups.items():
        causes = _mean_shares([ship["destroyed_by"] for ship in group])
        shares = _mean_shares([ship["fates"] for ship in group])
        rows.append(
            (
                side,
                name if len(group) == 1 else f"{name} (mean of {len(group)})",
                max(causes, key=causes.__getitem__, default=""),
                *(f"{out_of_100(shares.get(fate, 0))}%" for fate in fates),
                *(
                    f"{sum(s[key] for s in group) / len(group):.1f}"
                    for key in ("damage", "repairs")
                ),
            )
        )
    titles = [fate.replace("-", " ").capitalize() for fate in fates]
    return Table(
        "Ships", ("Side", "Ship", "Chief killer", *titles, "Damage taken", "Repairs"), rows, 3
    )


def _mean_shares(tables: list[dict[str, float]]) -> dict[str, float]:
    keys = dict.fromkeys(key for table in tables for key in table)
    return {key: sum(table.get(key, 0) for table in tables) / len(tables) for key in keys}


def _weapons(weapons: list[Json], has_flights: bool) -> Table:
    rows: list[list[Any]] = []
    for weapon in weapons:
        near, usual, far = weapon["usual_ranges"] or ("", "", "")
        row = [weapon["side"], weapon["name"], short_of(weapon["shots"], 1, 0)]
        row += [percent(weapon["hits"] / weapon["shots"]) if weapon["shots"] else ""]
        row += [f"{weapon['damage']:.1f}", f"{usual} ({near}-{far})" if weapon["shots"] else ""]
        rows.append(
            row + [f"{weapon['defence_shots']:.1f}", f"{weapon['kills']:.1f}"] * has_flights
        )
    columns = ["Side", "Weapon", "Shots", "Shots that hurt", "Damage dealt", "Range fired at"]
    columns += ["Shots at flights", "Shot down"] * has_flights
    caption = "Averages per battle. The range is the middle shot's, then the span of 80% of shots."
    return Table("Weapons", columns, rows, 2, caption)


def _flights(flights: list[Json]) -> Table:
    rows = [
        (
            flight["side"],
            flight["name"],
            ", ".join(f"{cause} {count:.1f}" for cause, count in flight["shot_down"].items()),
            f"{flight['launched']:.1f}",
            f"{sum(flight['shot_down'].values()):.1f}",
            *(f"{flight[key]:.1f}" for key in ("struck", "landed", "expired")),
        )
        for flight in flights
    ]
    columns = (
        "Side",
        "Type",
        "Shot down by",
        "Launched",
        "Shot down",
        "Struck",
        "Landed",
        "Expired",
    )
    caption = "Averages per battle. A fighter counts each time that it launches or strikes."
    return Table("Fighters and missiles", columns, rows, 3, caption)
