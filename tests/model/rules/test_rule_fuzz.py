"""Whatever a rule file, a formula or a setting holds, the outcome is a result or an InputError."""

import math
import operator
import tomllib
from datetime import date
from fractions import Fraction

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from ftsim.errors import InputError
from ftsim.model.reading.formula import Formula
from ftsim.model.reading.schema import keys_of, unstructure
from ftsim.model.rules.rolls import HitRoll, SecondRoll
from ftsim.model.rules.rule_text import as_toml, resolved
from ftsim.model.rules.stacking import load_rules, shipped_rules
from ftsim.model.rules.weapons import Attack
from ftsim.model.scenario.changes import rule_settings
from ftsim.tools.odds import odds
from tests.dice.by_hand import EXAMPLES
from tests.model.mangling import mangled, or_refused, some_accepted

FUZZ = settings(
    max_examples=120, deadline=None, derandomize=True, suppress_health_check=list(HealthCheck)
)
FILES = [*shipped_rules().values(), *sorted(EXAMPLES.glob("*.toml"))]
ODDITIES = [100, "range", "-range", "1 / 0", "9 ** 9", "0.5", "2d6", [6], [[1]], date(1996, 11, 30)]
ODDITIES += [{"remove": True}, {"replace": True}, {"like": "beam"}, "class", "margin", "half"]
WORDS = "range 0 1 2 .5 1e9 + - * / // % ** ( ) , < == if else and not min round pick true"
WORDS += " target.mass . [ ] ' lambda :"
words = st.sampled_from(WORDS.split())
terms = st.sampled_from(["range", "target.mass", "0", "2", ".5"])
formulas = st.one_of(
    st.lists(words, max_size=9).map(" ".join),
    st.tuples(terms, words, terms).map(" ".join),
    st.text(max_size=9),
)


def try_out(spec, weapons, changes=None):
    rules = load_rules(spec, rule_settings(changes))
    tomllib.loads(as_toml(resolved(rules)))
    for weapon in weapons:
        found = odds(weapon, spec, range=5.5, screens=1, armour=1, station=True, set=changes)
        assert sum(found.exact.distribution.values()) == 1
        assert 0 <= found.hit <= 1 and min(found.distribution) >= 0


def try_file(path, good, written):
    path.write_text(tomli_w.dumps(written), encoding="utf-8")
    base = "" if {"edition", "extends"} & good.keys() else "ft2+"
    weapons = good.get("weapons", {"pulse-torpedo": {}})
    try_out(f"{base}{path}", [name for name, keys in weapons.items() if "remove" not in keys])


@pytest.mark.parametrize("file", FILES, ids=lambda file: file.stem)
def test_each_file_is_accepted_until_it_is_spoilt(tmp_path, file):
    good = tomllib.loads(file.read_text(encoding="utf-8"))
    try_file(tmp_path / "whole.toml", good, good)


@some_accepted
@FUZZ
@given(st.data())
def test_a_spoilt_rule_file(tmp_path, data):
    good = tomllib.loads(data.draw(st.sampled_from(FILES)).read_text(encoding="utf-8"))
    spoilt = data.draw(mangled(good, ODDITIES))
    with or_refused():
        try_file(tmp_path / "spoilt.toml", good, spoilt)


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
wild = st.tuples(keys, endings, values | formulas)
likely = st.tuples(st.sampled_from(GUN_KEYS), st.just(""), terms | values)


@some_accepted
@FUZZ
@given(
    st.tuples(likely) | st.lists(likely | wild, min_size=1, max_size=3),
    st.sampled_from(["ft2", "ft3-alt", "fleet-book+railgun-4d6"]),
)
def test_any_settings(changes, spec):
    with or_refused():
        try_out(spec, ["railgun"], [f"{key}{ending}={value}" for key, ending, value in changes])


@settings(FUZZ, max_examples=20)
@given(*(st.integers(1, most) for most in (8, 5, 12)), st.integers(0, 9))
def test_any_sound_settings_give_the_odds_worked_by_hand(need, dice, sides, bonus):
    gun = {"range": 9, "hit.need": need, "damage.dice": dice}
    gun |= {"damage.sides": sides, "damage.modifier": bonus}
    found = odds("gun", "ft2", range=5, set={f"weapons.gun.{key}": gun[key] for key in gun})
    hits, each_die = Fraction(max(0, 7 - need), 6), Fraction(sides + 1, 2) + bonus
    assert found.exact.mean == hits * dice * each_die


FACTS = {"range": Fraction(13, 2), "target.mass": 0}


@some_accepted
@settings(FUZZ, max_examples=300)
@given(formulas)
def test_any_text_is_a_formula_or_is_refused(text):
    with or_refused():
        Formula.of(text).check(FACTS)
        assert isinstance(Formula.of(text)(FACTS), int | Fraction)


FORMS = {
    "({} + {})": operator.add,
    "({} - {})": operator.sub,
    "({} * {})": operator.mul,
    "({} < {})": operator.lt,
    "min({}, {})": min,
    "ceil({} / (1 + abs({})))": lambda top, bottom: math.ceil(Fraction(top, 1 + abs(bottom))),
    "({} if {} else 7)": lambda value, test: value if test else 7,
}


def joined(form, left, right):
    return form.format(left[0], right[0]), FORMS[form](left[1], right[1])


@FUZZ
@given(
    st.recursive(
        st.sampled_from([*FACTS.items(), ("0.1", Fraction(1, 10)), ("-3", -3), ("2", 2)]),
        lambda parts: st.builds(joined, st.sampled_from([*FORMS]), parts, parts),
        max_leaves=8,
    )
)
def test_any_sound_formula_comes_to_its_value(written):
    text, value = written
    Formula.of(text).check(FACTS)
    assert Formula.of(text)(FACTS) == value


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
