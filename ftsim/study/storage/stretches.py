"""Sets of battle numbers, kept as stretches because they can run to millions."""

from collections.abc import Iterable, Mapping, Sequence

_MOST_NAMED = 10


def joined(stretches: Iterable[range]) -> list[range]:
    """In order, and as few as may be."""
    whole: list[range] = []
    for stretch in sorted(filter(None, stretches), key=lambda stretch: stretch.start):
        if whole and stretch.start <= whole[-1].stop:
            whole[-1] = range(whole[-1].start, max(whole[-1].stop, stretch.stop))
        else:
            whole.append(stretch)
    return whole


def without(wanted: Iterable[range], held: Iterable[range]) -> list[range]:
    left, taken = [], joined(held)
    for stretch in joined(wanted):
        start = stretch.start
        for other in taken:
            left.append(range(start, min(stretch.stop, other.start)))
            start = max(start, other.stop)
        left.append(range(start, stretch.stop))
    return joined(left)


def in_words(battles: Mapping[int, Sequence[range]]) -> str:
    """`battles` is by matchup."""
    return listed(
        [
            f"battles {s.start:,} to {s[-1]:,} of matchup {number}"
            if len(s) > 1
            else f"battle {s.start:,} of matchup {number}"
            for number, stretches in sorted(battles.items())
            for s in stretches
        ]
    )


def listed(items: Sequence[str]) -> str:
    more = len(items) - _MOST_NAMED
    return ", ".join(items[:_MOST_NAMED]) + f", and {more:,} more" * (more > 0)
