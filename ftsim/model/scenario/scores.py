"""Victory points: what each state that a ship can end in is worth."""

from attrs import asdict

from ftsim.model.scenario.written import Shares

_COUNTS_AS = {
    "damaged": "intact",
    "crippled": "damaged",
    "fled_damaged": "fled",
    "across_crippled": "across",
    "lost_to_fighters": "lost",
}
"""A state that a file does not price. Any other is then worth nothing."""


def shares_of(written: Shares) -> dict[str, float]:
    shares: dict[str, float] = {}
    for state, share in asdict(written).items():
        shares[state] = shares.get(_COUNTS_AS.get(state, ""), 0.0) if share is None else share
    return shares
