import math
from itertools import product

import numpy as np
import pytest

from ftsim.study.stats.standings import nash_mix, standings_of


def games(names, chance, battles=2000, seed=0):
    dice = np.random.default_rng(seed)
    return [
        (a, b, np.int8(2) * (dice.random(battles) < chance(a, b))) for a, b in product(names, names)
    ]


def test_rock_paper_scissors_shows_the_cycle_and_a_mix_of_thirds():
    beats = {("rock", "scissors"), ("scissors", "paper"), ("paper", "rock")}

    def chance(a, b):
        return 0.5 if a == b else float((a, b) in beats or b == "sponge")

    found = standings_of("", games(["rock", "paper", "scissors", "sponge"], chance))
    assert found.cycles == (("rock", "scissors", "paper"),)
    mix = {entry.doctrine: entry.nash for entry in found.doctrines}
    assert mix == pytest.approx(
        {"rock": 1 / 3, "paper": 1 / 3, "scissors": 1 / 3, "sponge": 0}, abs=1e-5
    )
    assert [entry.tier for entry in found.doctrines] == [1, 1, 1, 2]
    assert [entry.rank for entry in found.doctrines] == [1, 1, 1, 4]


def test_ratings_stay_finite_on_a_whitewash():
    found = standings_of("", games("abcdef", lambda a, b: 0.5 if a == b else a < b, 100_000))
    ratings = [entry.rating for entry in found.doctrines]
    assert all(map(math.isfinite, ratings))
    assert ratings == sorted(set(ratings), reverse=True)
    assert [entry.tier for entry in found.doctrines] == [1, 2, 3, 4, 5, 6]


def test_ratings_are_on_the_elo_scale():
    elo = {"a": 200, "b": 0, "c": -200}
    played = games(elo, lambda a, b: 1 / (1 + 10 ** ((elo[b] - elo[a]) / 400)), 20_000)
    found = {entry.doctrine: entry.rating for entry in standings_of("", played).doctrines}
    assert found == pytest.approx(elo, abs=6)


def test_a_strong_side_is_bias_and_not_skill():
    found = standings_of("", games("abc", lambda a, b: 0.8, 8000))
    assert found.first_side.value == pytest.approx(0.8, abs=0.01)
    assert [entry.score.value for entry in found.doctrines] == pytest.approx([0.5] * 3, abs=0.02)


def test_equals_seldom_show_a_win_however_many_pairs_there_are():
    tournaments = (games("abcdefgh", lambda a, b: 0.5, 200, seed) for seed in range(300))
    with_a_win = sum(any(e.beats for e in standings_of("", t).doctrines) for t in tournaments)
    # One in twenty is 15, give or take 3.8. Untreated, 28 pairs would show one in about 225.
    assert with_a_win <= 31


def test_matching_pennies_with_uneven_stakes():
    mix, value = nash_mix(np.array([[0.9, 0.3], [0.2, 0.6]]))
    assert [*mix, value] == pytest.approx([0.4, 0.6, 0.48])
