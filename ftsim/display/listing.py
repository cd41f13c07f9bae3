"""Lists for the terminal."""

from collections.abc import Callable
from typing import Any

from ftsim.display.terminal import print_table, print_text
from ftsim.model.reading.names import counted
from ftsim.model.reading.settings import toml_text
from ftsim.model.rules.rule_text import as_toml
from ftsim.tools.listing import Listing, Row


def print_listing(listing: Listing) -> None:
    if listing.resolved is not None:
        # As comments, so that the output is still a file that ftsim can read.
        print_text(
            "".join(f"# {note}\n" for note in listing.notes) + as_toml(listing.resolved).rstrip()
        )
        return
    for topic, rows in listing.tables.items():
        _PRINTERS[topic](rows, listing)
    for note in listing.notes:
        print_text(f"\nNote: {note}", "yellow")
    if len(listing.tables) > 1:
        print_text(
            "\nMore: ftsim list designs, weapons, systems, rules NAME, or rules NAME NAME", "dim"
        )


def _scenarios(rows: list[Row], _: Listing) -> None:
    print_text("\nScenarios", "bold")
    for row in rows:
        sides = " against ".join(
            f"{name} ({counted(side['ships'], 'ship')}, {side['points']:,} points)"
            for name, side in row["sides"].items()
        )
        print_text(f"{row['name']:20} {' '.join(row['about'].split())}")
        print_text(f"{'':20} {row['rules']}: {sides}", "dim")
        if "text" in row:
            print_text(f"\n{row['text']}")


def _rules(rows: list[Row], _: Listing) -> None:
    print_text("\nRule sets", "bold")
    for row in rows:
        print_text(f"{row['name']:20} {row['about']}")
        switches = [f"{name}={toml_text(value)}" for name, value in row["switches"].items()]
        for heading, words in (("switches", switches), ("groups", row["groups"])):
            if words:
                print_text(f"{'':20} {heading}: {', '.join(words)}", "dim")


def _doctrines(rows: list[Row], listing: Listing) -> None:
    print_text("\nDoctrines", "bold")
    for row in rows:
        print_text(f"{row['name']:20} {row['about']}")
        for name, each in row["parameters"].items() if len(listing.tables) == 1 else ():
            span = f" ({each['low']:g} to {each['high']:g})" * (type(each["default"]) is not bool)
            about = f": {each['about']}" * bool(each["about"])
            print_text(f"    {name} = {toml_text(each['default'])}{span}{about}", "dim")


def _designs(rows: list[Row], listing: Listing) -> None:
    def systems(row: Row) -> str:
        defences = [f"{key} {row[key]}" for key in ("screens", "armour") if row[key]]
        fitted = [f"{n} {name}" if n > 1 else name for name, n in row["systems"].items()]
        return ", ".join(defences + fitted)

    cells = [
        (
            row["name"] + " *" * (not row["legal"]),
            systems(row),
            row["mass"],
            row["thrust"],
            row["points"],
        )
        for row in rows
    ]
    columns = ("Design", "Carries", "Mass", "Thrust", "Points")
    print_table(f"Stock designs under {listing.rules[0]}", columns, cells, labels=2)
    if not all(row["legal"] for row in rows):
        print_text(
            "* Not legal under these rules, but can fight. ftsim check NAME says why.", "dim"
        )


def _weapons(rows: list[Row], listing: Listing) -> None:
    cells = [
        [row["name"], ", ".join(row["fires_at"]), ", ".join(row["tags"])]
        + [f"{row[key]:g}" for key in ("range", "mass", "points")]
        for row in rows
    ]
    columns = ("Weapon", "Fires at", "Tags", "Range", "Mass", "Points")
    print_table(
        f"Weapons under {listing.rules[0]}, with their usual arcs", columns, cells, labels=3
    )


def _systems(rows: list[Row], listing: Listing) -> None:
    cells = [[row[key] for key in ("name", "role", "mass", "points")] for row in rows]
    columns = ("System", "Role", "Mass", "Points")
    print_table(f"Systems other than weapons under {listing.rules[0]}", columns, cells, labels=2)


def _differences(rows: list[Row], listing: Listing) -> None:
    def shown(value: Any) -> str:
        return "-" if value is None else toml_text(value)

    if rows:
        cells = [(row["key"], shown(row["first"]), shown(row["second"])) for row in rows]
        print_table("", ("Key", *listing.rules), cells, labels=3)
    else:
        print_text(f"{' and '.join(listing.rules)} are the same.")


_PRINTERS: dict[str, Callable[[list[Row], Listing], None]] = {
    "scenarios": _scenarios,
    "rules": _rules,
    "doctrines": _doctrines,
    "designs": _designs,
    "weapons": _weapons,
    "systems": _systems,
    "differences": _differences,
}
