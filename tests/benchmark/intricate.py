"""Ship-turns a second under Continuum or a rule that remembers, as a share of the Fleet Book's."""

from ftsim.play.match import prepare
from tests.benchmark.timing import engine, ratio
from tests.dice.by_hand import EXAMPLES

DOCTRINES = ("charge", "range-keeper", "admiral")
HEADINGS = ("Scenario", "Rules", *DOCTRINES)
SCENARIOS = ("fleet-book-line", "long-and-short")
RULES = {
    "continuum": ("continuum", {}),
    "a shield on every ship": (EXAMPLES / "shield-pool.toml", {"switches.free_shield": 4}),
    "evasion": (EXAMPLES / "evasion.toml", {}),
}


def timer(scenario, doctrine, rules="fleet-book", changes=None):
    doctrines = dict.fromkeys(prepare(scenario).sides, doctrine)
    return engine(prepare(scenario, str(rules), doctrines, changes))


def measure():
    for scenario in SCENARIOS:
        for name, rules in RULES.items():
            shares = (ratio(timer(scenario, d, *rules), timer(scenario, d), 7) for d in DOCTRINES)
            yield scenario, name, *(f"{share:.0%}" for share in shares)
