"""Imported ships against stock ones. FTSIM_SHIP_FILES may name a folder of preset fleets."""

import csv
import json
import os
from pathlib import Path

import pytest
import tomli_w

import ftsim
from ftsim.model.reading.names import find
from ftsim.model.rules.stacking import load_rules
from ftsim.model.scenario.loading import load_setup
from ftsim.model.ships.catalogue import read_designs, stock_designs
from ftsim.model.ships.shipyard import build

RULES, STOCK = load_rules("fleet-book"), stock_designs("fleet-book")
FILES = Path(__file__).parent / "builder"
PRESETS = Path(os.environ.get("FTSIM_SHIP_FILES", "")).resolve()
needs_presets = pytest.mark.skipif(
    not (PRESETS / "points.csv").exists(), reason="FTSIM_SHIP_FILES names no folder of presets"
)


def rows(folder, designs, files=()):
    """The battles that these ships fight with a stock squadron."""
    blue = [
        {"design": name, "name": f"ship {at}", "at": [4 * at, 0], "speed": 6, "scatter": 3}
        for at, name in enumerate(designs)
    ]
    red = {"design": "markgraf", "count": len(designs), "at": [0, 40], "course": 6, "speed": 6}
    sides = {"blue": {"ships": blue}, "red": {"ships": [red]}}
    scenario = {"rules": "fleet-book", "design_files": [*map(str, files)], "sides": sides}
    (path := folder.with_suffix(".toml")).write_text(tomli_w.dumps(scenario), encoding="utf-8")
    ftsim.run(path, doctrines="charge", n=40, seed=1, jobs=1, out=folder)
    return ftsim.rows(folder).drop("scenario")


def test_a_ship_with_the_builders_wide_submunitions_fights_as_the_stock_one(tmp_path):
    wide, stock = (f.builds[0] for f in load_setup(FILES / "wide-submunitions.toml").forces)
    assert (wide.mounts, wide.price) == (stock.mounts, stock.price)
    imported = rows(tmp_path / "imported", ["Wide"] * 4, [FILES / "wide-submunitions.json"])
    assert imported.equals(rows(tmp_path / "stock", ["ibiza"] * 4))


def test_a_missile_ship_fights_as_the_stock_one(tmp_path):
    beams = [{"name": "beam", "class": 2, "leftArc": left, "numArcs": 3} for left in ("AP", "F")]
    ship = {
        "name": "Copy",
        "mass": 54,
        "hull": {"points": 16},
        "systems": [
            {"name": "fireControl"},
            {"name": "magazine", "id": "m", "capacity": 3},
            {"name": "drive", "thrust": 6},
            {"name": "ftl"},
            {"name": "fireControl"},
        ],
        "weapons": [{"name": "pds"}, *beams, {"name": "pds"}],
        "ordnance": [{"name": "salvoLauncher", "leftArc": "FP", "numArcs": 3, "magazine": "m"}],
    }
    (path := tmp_path / "copy.json").write_text(json.dumps(ship))
    imported = rows(tmp_path / "imported", ["Copy"] * 2, [path])
    assert imported.equals(rows(tmp_path / "stock", ["suffren"] * 2))


def test_a_kravak_carrier_has_kravak_fighters():
    mounts = load_setup(FILES / "alien-carrier.toml").mounts
    assert [mount.fighter.weapon for mount in mounts if mount.fighter] == ["kravak-fighter-guns"]


@pytest.mark.parametrize(
    ("file", "masses"),
    [
        ("beam2-five-arcs", {"Five": 13 + 4 + 1 + 2}),
        ("needle", {"Needle": 13 + 4 + 1 + 2}),
        ("bay-fraction", {"Good": 5 + 4 + 1, "Bay": 20 + 8 + 1 + 3}),
        ("magazine-default", {"Good": 5 + 4 + 1, "Mag": 20 + 8 + 1 + 3 + 2 * 2}),
    ],
)
def test_the_builders_legal_ships_are_legal(file, masses):
    designs = ftsim.check(FILES / f"{file}.json").designs
    assert {name: built.price.fitted_mass for name, built in designs.items()} == masses
    assert all(built.price.legal for built in designs.values())


@needs_presets
@pytest.mark.parametrize(("faction", "count"), [("nac", 5), ("esu", 4), ("kravak", 4)])
def test_the_presets_fight_as_the_stock_designs(tmp_path, faction, count):
    designs = read_designs(path := PRESETS / f"{faction}.json").designs
    names = [name for name in designs if find(name, STOCK)]
    assert len(names) == count
    for name in names:
        imported, stock = (build(name, d, RULES) for d in (designs[name], STOCK[find(name, STOCK)]))
        assert (imported.mounts, imported.price) == (stock.mounts, stock.price)
    assert rows(tmp_path / "imported", names, [path]).equals(rows(tmp_path / "stock", names))


@needs_presets
def test_the_presets_match_their_points_rows_and_crews():
    rows = list(csv.DictReader((PRESETS / "points.csv").read_text().splitlines()))
    files = {name: read_designs(PRESETS / f"{name}.json") for name in {r["faction"] for r in rows}}
    assert len(rows) == 52
    for row in rows:
        ship = build(row["name"], files[row["faction"]].designs[row["name"]], RULES)
        found = (ship.price.points, "/".join(map(str, ship.rows)), ship.parties)
        assert found == (int(row["formula_points"]), row["hull_rows"], int(row["crew_factors"]))
        assert ship.price.legal


@needs_presets
def test_the_phalon_presets_price_as_printed_and_fight(tmp_path):
    file = read_designs(path := PRESETS / "phalon.json")
    built = [build(name, design, RULES) for name, design in file.designs.items()]
    printed = [89, 150, 225, 276, 299, 398, 522, 658, 1041, 641, 1002]
    assert [ship.price.points for ship in built] == printed
    assert all(ship.price.legal for ship in built)
    for number, name in enumerate(file.designs):
        assert rows(tmp_path / str(number), [name], [path])["hull_lost_b"].mean() > 0
