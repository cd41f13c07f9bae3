"""The stock designs against the points and hull rows that the books print."""

import pytest

from ftsim.model.rules.stacking import load_rules
from ftsim.model.ships.catalogue import stock_designs
from ftsim.model.ships.shipyard import build

# Points, and the boxes in each hull row.
HUMAN = {
    "courier": (15, "1"),
    "scout": (28, "1/1"),
    "corvette": (43, "1/2"),
    "frigate": (65, "2/3"),
    "destroyer": (92, "3/4"),
    "light-cruiser": (190, "3/4/4"),
    "escort-cruiser": (195, "4/4/5"),
    "heavy-cruiser": (238, "5/5/6"),
    "battlecruiser": (381, "5/5/5/5"),
    "battleship": (447, "6/6/6/6"),
    "battledreadnought": (431, "7/7/8/8"),
    "superdreadnought": (580, "10/10/10/10"),
    "light-carrier": (499, "8/9/9/9"),
    "fleet-carrier": (687, "12/12/12/13"),
    "survey-cruiser": (333, "3/3/3/3"),
    "heavy-freighter": (306, "3/4/4/4"),
    "bulk-tanker": (502, "6/6/6/7"),
    "super-heavy-cruiser": (267, "6/6/6"),
    "defence-ship": (95, "3/4"),
    "strikeboat": (26, "1/1"),
    "lancer": (39, "1/2"),
    "torpedo-destroyer": (86, "3/4"),
    "super-destroyer": (105, "4/4"),
    "privateer": (137, "4/5"),
    "needle-cruiser": (187, "3/4/4"),
    "missile-cruiser": (187, "4/4/5"),
    "strike-cruiser": (198, "4/5/5"),
    "bombardment-monitor": (198, "5/5/6"),
    "system-defence-cruiser": (252, "5/5/6"),
    "escort-carrier": (286, "5/5/5/5"),
    "free-trader": (50, "1/2"),
    "medium-tug": (224, "2/3/3"),
    "armed-merchantman": (178, "3/3/3"),
}
KRAVAK = {
    "ludak": 29, "katak": 58, "dakak": 86, "ditok": 114, "vobok": 232, "sitek": 242,
    "vadok": 310, "tidak": 446, "kovol": 566, "lovok": 662, "yukas": 936, "kosan": 1014,
}  # fmt: skip
# NPV, CPV and hull rows.
FLEET_BOOK = {
    "harrison": (21, 16, "1/1/0/0"),
    "ticonderoga": (100, 79, "3/2/2/2"),
    "furious": (219, 196, "5/5/5/4"),
    "victoria": (406, 430, "9/9/9/9"),
    "ark-royal": (690, 595, "10/10/10/10"),
    "novgorod": (73, 56, "2/2/2/1"),
    "tibet": (162, 137, "4/4/3/3"),
    "petrograd": (386, 405, "12/12/11/11"),
    "komarov": (751, 958, "22/22/22/22"),
    "ibiza": (61, 46, "2/1/1/1"),
    "suffren": (181, 156, "4/4/4/4"),
    "jerez": (293, 282, "7/7/6/6"),
    "jeanne-darc": (955, 1020, "21/21/21/21"),
    "waldburg": (100, 79, "3/2/2/2"),
    "markgraf": (271, 256, "7/6/6/6"),
    "maria-von-burgund": (414, 438, "9/9/9/9"),
    "katak": (79, 63, "2/2/1/1"),
    "vobok": (238, 214, "5/5/4/4"),
    "kovol": (467, 492, "12/12/12/12"),
    "yukas": (883, 1090, "18/18/18/18"),
    "phalon-warrior": (379, 379, "5/5/5/5"),
}
FT2, FT3_ALT, FLEET_BOOK_RULES = map(load_rules, ("ft2", "ft3-alt", "fleet-book"))


def stock(name, rules):
    return build(name, stock_designs(rules.edition)[name], rules)


def test_every_printed_design_is_listed():
    assert (len(HUMAN), len(FLEET_BOOK)) == (33, 21)
    assert set(FLEET_BOOK) == set(stock_designs("fleet-book"))


@pytest.mark.parametrize("name", HUMAN)
def test_a_human_design_prices_as_printed(name):
    built = stock(name, FT2)
    assert (built.price.points, "/".join(str(row) for row in built.rows if row)) == HUMAN[name]
    assert built.price.legal
    assert built.design.kind == "merchant" or built.price.fitted_mass == built.price.capacity


@pytest.mark.parametrize("name", KRAVAK)
def test_a_kravak_design_prices_as_printed(name):
    price = stock(name, FT2).price
    assert price.points == KRAVAK[name]
    assert price.legal == (name != "lovok")


@pytest.mark.parametrize("name", FLEET_BOOK)
def test_a_fleet_book_design_prices_as_printed(name):
    built = stock(name, FLEET_BOOK_RULES)
    rows = "/".join(map(str, built.rows))
    assert (built.price.points, built.other_prices["cpv"], rows) == FLEET_BOOK[name]
    assert built.price.legal
    assert built.price.fitted_mass == built.design.mass


@pytest.mark.parametrize("name", [*HUMAN, "outpost", "battle-station", "starbase"])
def test_a_design_is_legal_under_ft3_alt_or_has_a_refit_that_is(name):
    original = stock(name, FT3_ALT)
    assert stock(name, FT2).price.legal
    assert original.price.legal == (f"{name}-refit" not in stock_designs("ft2"))
    if not original.price.legal:
        refit = stock(f"{name}-refit", FT3_ALT)
        assert refit.price.legal
        assert refit.price.fitted_mass == refit.price.capacity
        for key in ("mass", "thrust", "screens", "kind", "ftl"):
            assert getattr(refit.design, key) == getattr(original.design, key)
