"""Whatever a rule file, a formula or a setting holds, the outcome is a result or an InputError."""

import tomllib
from contextlib import suppress
from datetime import date
from fractions import Fraction

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ftsim.errors import InputError
from ftsim.model.formula import Formula
from ftsim.model.rule_text import as_toml, resolved
from ftsim.model.rulebook import load_rules, rule_settings, shipped_rules
from ftsim.model.schema import keys_of, unstructure
from ftsim.model.weapons import Attack, HitRoll, SecondRoll
from ftsim.study.odds import odds
from tests.dice.by_hand import EXAMPLES
from tests.model.mangling import mangled

FUZZ = settings(
    max_examples=60, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
FILES = [*shipped_rules().values(), *sorted(EXAMPLES.glob("*.toml"))]
ODDITIES = [100, "range", "-range", "1 / 0", "9 ** 9", "0.5", "2d6", [6], [[1]], date(1996, 11, 30)]
ODDITIES += [{"remove": True}, {"replace": True}, {"like": "beam"}, "class", "margin", "half"]
WORDS = "range 0 1 2 .5 1e9 + - * / // % ** ( ) , < == if else and not min round pick true"
WORDS += " target.mass . [ ] ' lambda :"
formulas = st.lists(st.sampled_from(WORDS.split()), max_size=9).map(" ".join) | st.text(max_size=9)


def try_out(spec, weapons, changes=None):
    with suppress(InputError):
        rules = load_rules(spec, rule_settings(changes))
        tomllib.loads(as_toml(resolved(rules)))
        for weapon in weapons:
            found = odds(weapon, spec, range=5.5, screens=1, armour=1, station=True, set=changes)
            assert sum(found.exact.distribution.values()) == 1
            assert 0 <= found.hit <= 1 and min(found.distribution) >= 0


@FUZZ
@given(st.data())
def test_a_spoilt_rule_file(tmp_path, data):
    good = tomllib.loads(data.draw(st.sampled_from(FILES)).read_text())
    path = tmp_path / "spoilt.toml"
    path.write_text(tomli_w.dumps(data.draw(mangled(good, ODDITIES))), encoding="utf-8")
    base = "" if {"edition", "extends"} & good.keys() else "ft2+"
    try_out(f"{base}{path}", good.get("weapons", ["pulse-torpedo"]))


def keys_in(table, stem=""):
    for key, value in table.items():
        yield stem + key
        yield from keys_in(value, f"{stem}{key}.") if isinstance(value, dict) else ()


GUN_KEYS = [
    f"weapons.railgun.{stem}{key}"
    for stem, kind in (
        ("", Attack),
        ("hit.", HitRoll),
        ("damage.", SecondRoll),
        ("second_roll.", SecondRoll),
    )
    for key in keys_of(kind)
]
keys = st.sampled_from(GUN_KEYS) | st.sampled_from([*keys_in(unstructure(load_rules("ft3-alt")))])
endings = st.sampled_from(["", "", "", "", "[0]", ".remove", ".replace", ".", "[9]"])
values = st.sampled_from(
    ["0", "1", "2", "7", "100", "-1", "true", "nan", "[6]", "[]", "{}", "natural"]
)


@FUZZ
@given(
    st.lists(st.tuples(keys, endings, values | formulas), min_size=1, max_size=3),
    st.sampled_from(["ft2", "ft3-alt", "fleet-book+railgun-4d6"]),
)
def test_any_settings(changes, spec):
    try_out(spec, ["railgun"], [f"{key}{ending}={value}" for key, ending, value in changes])


@settings(FUZZ, max_examples=5 * FUZZ.max_examples)
@given(formulas)
def test_any_formula(text):
    facts = {"range": Fraction(13, 2), "target.mass": 0}
    with suppress(InputError):
        Formula.of(text).check(facts)
        assert isinstance(Formula.of(text)(facts), int | Fraction)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("round(2.5) + round(3.5)", 7),
        ("0.1 + 0.2", Fraction(3, 10)),
        ("pick(0, 4, 5) + pick(2, 4, 5) + pick(9, 4, 5)", 14),
        ("1 < 2 < 2", 0),
        ("3 if not 0 and (0 or 2) else 4", 3),
        ("2 ** -1 + 7 // 2 + 7 % 2 + abs(-1) + ceil(1 / 3)", Fraction(13, 2)),
    ],
)
def test_formulas_are_exact(text, value):
    assert Formula.of(text)({}) == value


@pytest.mark.parametrize(
    "text", ["9 ** 9 ** 9", "(" * 199 + "1" + ")" * 199 + "+", "-" * 399 + "x", "1 + " * 200]
)
def test_a_monstrous_formula_is_refused(text):
    with pytest.raises(InputError):
        Formula.of(text).check([])
        Formula.of(text)({})
