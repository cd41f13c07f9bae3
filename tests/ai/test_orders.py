from tests.ai.orders import win_rates


def test_admiral_spends_charge_better_than_by_habit(here):
    rates = win_rates("capacitor-beam", here, ["admiral"], n=600)
    assert rates["admiral"] > max(rates["never"], rates["always"]) + 0.03
