"""Every shipped scenario is a contest under best play."""

import pytest

import ftsim
from ftsim.model.scenario.loading import shipped_battles
from tests.test_findings import RESULTS, published

PUBLISHED = {
    row["scenario"]: row
    for row in published(RESULTS / "rule-effects" / "best.toml")
    if row["rules"] == "ft2" and row["scenario"] != "convoy"
}
"""Those under --thorough stand for the default's, but for the convoy, where it moves the most."""
BY_ADMIRAL = (
    *("crossing", "listening-post", "dust-convoy", "mined-starbase"),
    *("thrust-trial", "phalon-patrol", "long-and-short", "fleet-book-carrier", "fleet-book-salvos"),
)
"""A trial for each of these would take too long."""


@pytest.mark.full_trial
@pytest.mark.parametrize("name", shipped_battles())
def test_either_side_can_win(name):
    if name in PUBLISHED:
        first, drawn = (float(PUBLISHED[name][key]) for key in ("win_rate", "draw_rate"))
    else:
        row = ftsim.run(
            name, n=300, jobs=1, doctrines="admiral" if name in BY_ADMIRAL else None
        ).row()
        first, drawn = row["win_rate_a"], row["draw_rate"]
    assert min(first, 1 - first - drawn) > 0.25 and drawn < 0.2


@pytest.mark.parametrize("name", sorted({*shipped_battles()} - {"blockade"}))
def test_nothing_in_it_calls_for_a_note(name):
    """The blockade's C batteries may never be in range."""
    assert not ftsim.run(name, n=100, doctrines="admiral").notes
