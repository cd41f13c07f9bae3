import shlex
import shutil

import pytest
import tomli_w
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import ftsim
from ftsim.model.reading.schema import keys_of
from ftsim.study.commands.rerun import check_study
from ftsim.study.question.saving import command_for
from ftsim.study.question.spec import Study, make_study
from ftsim.study.storage.opening import open_stored
from tests.known import COURIER, SPEED
from tests.model.mangling import or_refused, some_accepted

QUESTIONS = [
    ["run", "--set", f"{SPEED}=20", "--precision", "5%"],
    ["tournament", "--doctrine", "drift", "--doctrine", "blockade=charge", "-n", 50],
    ["compare", "--variant", f"{SPEED}=30; turns=9", "--side", "blockade", "-n", 50],
    ["sweep", "--vary", f"{SPEED}=20:30:5", "--rules", "ft3-alt+bonus.toml", "-n", 50],
    ["balance", "--vary", "sides.blockade.tech.hit=0:20", "--rules", "ft3-alt", "-n", 50],
]


@pytest.mark.parametrize("question", QUESTIONS, ids=lambda words: words[0])
def test_a_saved_study_and_its_command_line_give_the_same_answer(cli, here, question):
    shutil.copy(COURIER, "pass.toml")
    (here / "bonus.toml").write_text('[modifiers.bonus]\nweapons = "d10"\nhit = 10')
    command, *words = question
    first = cli(command, "pass.toml", *words, "--save", "studies/q.toml", "--out", "a", "--json")
    assert cli("rerun", "studies/q.toml", "--out", "b", "--json") == first | {"folder": "b"}
    assert command in cli("check", "studies/q.toml")
    line = open_stored(here / "a").answer()["command_line"]
    assert cli(*shlex.split(line)[1:], "--out", "c", "--json") == first | {"folder": "c"}
    cli("rerun", "studies", "--publish")
    assert (here / "studies/q.svg").read_text().count("<svg") == 1
    assert "low" in (here / "studies/q.csv").read_text()


def test_options_override_a_file(here):
    (here / "q.toml").write_text(
        f'Command = "Run"\nScenario = "{COURIER.as_posix()}"\nprecision = "1%"'
    )
    assert ftsim.rerun("q.toml", n=7).battles == 7
    assert command_for(make_study(None, "q.toml", {"n": 7})) == "ftsim run q.toml -n 7 --seed 1"


def test_saving_never_overwrites(cli, here):
    (here / "q.toml").write_text("mine")
    assert "exists" in cli("run", COURIER, "--save", "q.toml", status=2)
    assert (here / "q.toml").read_text() == "mine"


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ('doctrine = "evil.py"', 'q.toml: doctrines: "evil.py" is not a doctrine\'s name'),
        ('variants = [{ doctrines = { red = "../evil" } }]', "is not a doctrine's name"),
        ("each_rule = true", "q.toml: each_rule: belongs to compare"),
        ("sed = 4", 'q.toml: sed: no key "sed". Did you mean "seed"?'),
        ('rules = "ft4"', "q.toml: rules: no rule set"),
        ("variants = [{ set = { turns = 1996-11-30 } }]", "turns: must be a whole number"),
        ("set = { turns = 0 }", "q.toml: set: turns: must be"),
    ],
)
def test_mistakes_name_the_study_file(cli, here, line, said):
    (here / "evil.py").write_text("open('ran', 'w')")
    (here / "q.toml").write_text(f'command = "tournament"\nscenario = "duel"\n{line}')
    assert said in cli("rerun", "q.toml", status=2)
    assert not (here / "ran").exists()


WORDS = st.sampled_from(
    [
        "duel",
        "ft2",
        "blue",
        "turns",
        "2:4",
        "turns=3",
        "",
        "=",
        "1%",
        "set",
        "variants",
        "name",
        "a;b",
        "\0",
    ]
)
VALUES = st.recursive(
    WORDS | st.integers(-2, 10**19) | st.floats() | st.booleans(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


@some_accepted
@settings(max_examples=400, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from(["run", "tournament", "compare", "sweep", "balance"]),
    st.dictionaries(st.sampled_from(list(keys_of(Study))), VALUES, max_size=2)
    | st.fixed_dictionaries({"n": st.integers(1, 9999), "seed": st.integers(0, 9999)}),
)
def test_any_study_file_is_read_or_clearly_refused(here, command, keys):
    (here / "q.toml").write_text(tomli_w.dumps({"command": command, "scenarios": "duel"} | keys))
    with or_refused(naming="q.toml"):
        assert "matchup" in check_study(here / "q.toml", {})[0]


def test_a_shipped_study_is_repeated_by_its_name():
    study = make_study(None, "blockade-tournament", {})
    assert command_for(study) == "ftsim tournament blockade-tournament --seed 1"
