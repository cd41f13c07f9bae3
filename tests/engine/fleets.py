"""Random battles that nothing was tuned to, for tests and the benchmark."""

import math

from tests.engine.battles import fit, scenario, ship

ARCS = {
    "ft2": ["fore", "starboard", "aft", "port"],
    "fleet-book": ["fore", "fore-starboard", "aft-starboard", "aft", "aft-port", "fore-port"],
}
_FIGHTERS = ["standard", "fast", "heavy", "interceptor", "attack", "long-range", "torpedo"]
_MISSILES = [fit("missile"), fit("missile"), fit("emp-missile"), fit("needle-missile")]
_GUNS = {
    "ft2": [fit("a-battery"), fit("b-battery"), fit("b-battery"), fit("c-battery")],
    "fleet-book": [fit("beam", 1), fit("beam", 2), fit("beam", 2), fit("beam", 3)],
}
_ODD_GUNS = [fit("pulse-torpedo"), fit("needle-beam"), fit("submunition"), fit("scattergun")]
_ARMS = {
    "ft2": {
        "odd guns": [*_ODD_GUNS, fit("aa-battery"), fit("railgun", 2)],
        "missiles": [*_MISSILES, fit("adaf")],
        "fighters": [fit("fighter-bay", fighters=kind) for kind in _FIGHTERS] + [fit("adaf")],
    },
    "fleet-book": {
        "odd guns": [*_ODD_GUNS, fit("k-gun", 1), fit("k-gun", 3), fit("mkp")],
        "missiles": [*_MISSILES[1:], fit("salvo-rack"), fit("salvo-launcher"), fit("adfc")],
        "fighters": [fit("hangar", fighters=kind) for kind in _FIGHTERS] + [fit("adfc")],
    },
}
EVERYTHING = tuple(_ARMS["ft2"])


def edition_of(rules):
    return "fleet-book" if rules in ("fleet-book", "continuum") else "ft2"


def _arcs(random, edition, is_station):
    arcs = ARCS[edition]
    if is_station:
        return random.sample(arcs, random.randint(2, len(arcs)))
    first = random.randint(-2, 0) if edition == "fleet-book" else -1
    return [arcs[first + at] for at in range(3) if first + at == 0 or random.random() < 0.8]


def _design(random, edition, arms):
    size, is_station = random.randint(2, 70), random.random() < 0.15
    guns = random.choices(_GUNS[edition], k=1 + size // 12)
    systems = [gun | {"arcs": _arcs(random, edition, is_station)} for gun in guns]
    systems += [system for arm in arms for system in random.choices(_ARMS[edition][arm], k=2)]
    keys = {"mass": size, "thrust": random.randint(1, 8), "screens": random.randint(0, size // 20)}
    if is_station:
        keys |= {"kind": "station", "thrust": 0}
    if edition == "fleet-book":
        systems += [fit("fire-control", count=1 + size // 25), fit("pds", count=size // 15)]
        systems += [fit("magazine", size=2)] * (fit("salvo-launcher") in systems)
        keys |= {"mass": 2 * size, "hull": math.ceil(0.6 * size), "armour": size // 10}
        keys["screens"] = min(2, keys["screens"])
    else:
        systems.append(fit("pdaf", count=size // 15))
    return systems, keys


def fleet(random, rules, size, arms=(), gap=50):
    """Ships south of the origin and heading north, of up to eight designs."""
    designs = [_design(random, edition_of(rules), arms) for _ in range(min(size, 8))]
    width, ships = 4 * math.sqrt(size) + 4, []
    for number in range(size):
        systems, keys = designs[number % len(designs)]
        at = (random.uniform(-width, width), -gap / 2 - random.uniform(0, width / 2))
        speed = random.randint(0, 8) if keys["thrust"] else 0
        ships.append(ship(*systems, at=at, course=random.choice([11, 12, 1]), speed=speed, **keys))
    return ships


def turned_about(ships):
    return [s | {"at": [-s["at"][0], -s["at"][1]], "course": (s["course"] + 6) % 12} for s in ships]


def battle(random, rules, size, arms=(), doctrine="charge", mirrored=False, gap=50, turns=30):
    """With no `arms`, a second-edition battle is one that plain.py can play."""
    blue = fleet(random, rules, size, arms, gap)
    red = turned_about(blue if mirrored else fleet(random, rules, size, arms, gap))
    return scenario(*({"ships": s, "doctrine": doctrine} for s in (blue, red)), rules, turns)


def all_different(random, designs):
    """A battle under ft3-alt in which no two ships have the same mass."""
    guns = [*_GUNS["ft2"], fit("pulse-torpedo"), fit("railgun", 2), fit("pdaf")]
    ships = [
        ship(*guns, at=(at, at % 2 * 30), mass=mass, thrust=random.randint(1, 8), screens=at % 4)
        for at, mass in enumerate(random.sample(range(4, 1000), designs))
    ]
    return scenario(ships[::2], ships[1::2], "ft3-alt")
