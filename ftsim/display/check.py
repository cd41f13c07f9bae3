"""What `ftsim check` prints."""

from collections.abc import Iterator

from ftsim.display.terminal import print_table, print_text
from ftsim.model.ships.shipyard import Build
from ftsim.tools.check import Checked, CheckResult


def print_check(result: CheckResult) -> None:
    for at, file in enumerate(result.files):
        if at:
            print_text()
        _print_file(file)


def _print_file(file: Checked) -> None:
    under = f" under {file.rules}" if file.rules else ""
    illegal = sum(not built.price.legal for built in file.designs.values())
    counts = ((illegal, "illegal"), (len(file.refused), "refused"))
    but = " and ".join(f"{count} of its ships {word}" for count, word in counts if count)
    print_text(f"{file.name}: a valid {file.kind}{under}{f', with {but}' * bool(but)}.", "bold")
    for line in file.summary:
        print_text(f"  {line}")
    if file.designs:
        rows = [_row(name, built) for name, built in file.designs.items()]
        if all(row["With fighters"] == row["Points"] for row in rows):
            rows = [{key: row[key] for key in row if key != "With fighters"} for row in rows]
        print_text()
        print_table("", list(rows[0]), [list(row.values()) for row in rows])
    if len(file.designs) == 1:
        (built,) = file.designs.values()
        bill = [(item.name, f"{item.mass:g}", item.points) for item in built.price.items]
        print_table("Mass and points", ("Item", "Mass", "Points"), bill)
    if remarks := list(_remarks(file)):
        print_text()
    for remark, style in remarks:
        print_text(remark, style)


def _remarks(file: Checked) -> Iterator[tuple[str, str]]:
    yield from ((f"Note: {note}", "yellow") for note in file.notes)
    for name, built in file.designs.items():
        yield from ((f"{name} is illegal: {fault}.", "red") for fault in built.price.faults)
    for name, why in file.refused.items():
        yield f"{name} is refused: {why}", "red"
    for note in dict.fromkeys(note for built in file.designs.values() for note in built.notes):
        yield note, "yellow"


def _row(name: str, built: Build) -> dict[str, object]:
    price = built.price
    return {
        "Design": name,
        "Mass": built.design.mass,
        "Thrust": built.design.thrust,
        "Hull rows": "/".join(map(str, built.rows)),
        "Fitted": f"{price.fitted_mass:g} of {price.capacity:g}",
        "Points": price.points,
        "With fighters": price.points_with_fighters,
        **{switch.upper(): points for switch, points in built.other_prices.items()},
        "Legal": "yes" if price.legal else "no",
    }
