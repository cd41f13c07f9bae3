"""Figures as text. None is rounded to look like all or nothing, unless it is."""

_MOST_DECIMALS = 10


def short_of(value: float, decimals: int, *limits: float, style: str = "") -> str:
    """With as many more decimals as it takes to tell the value from the limits."""
    value = round(value, _MOST_DECIMALS) + 0.0
    while value not in limits and round(value, decimals) in limits:
        decimals += 1
    return f"{value:{style}.{decimals}f}"


def out_of_100(share: float, decimals: int = 1) -> str:
    return short_of(share * 100, decimals, 0, 100)


def percent(share: float, decimals: int = 1) -> str:
    is_rare = 0 < min(share, 1 - share) < 0.005
    return f"{out_of_100(share, decimals + is_rare)}%"


def points(change: float) -> str:
    """A change in a share, in percentage points and with its sign."""
    return short_of(change * 100, 1, -100, 0, 100, style="+")


def figure(value: float) -> str:
    return f"{value:.0f}" if abs(value) >= 999.5 else f"{value:.3g}"


def in_points(price: float) -> str:
    return f"{round(price, 1) + 0:.1f}" if abs(price) < 100 else f"{price:,.0f}"


def score(value: float) -> str:
    """Victory points, or a share of them."""
    return f"{value:,.0f}" if abs(value) >= 100 else f"{value:.3g}"
