"""Generated battles between a fleet and its mirror image, for measuring doctrines."""

import random

import tomli_w

RULE_SETS = ("ft2", "ft3-alt", "fleet-book")
SHIP_COUNTS = (4, 1, 6, 3, 8, 2, 5, 12, 3, 6, 4, 9)
THEMES = ("beams", "mixed", "fighters", "beams", "kravak", "missiles", "mixed")

FORE = ["fore"]
FT2_ARCS = [["fore", "port", "starboard"]] * 3 + [["fore", "port"], ["fore", "starboard"], FORE]
BOOK_ARCS = [["fore-port", "fore", "fore-starboard"]] * 3 + [
    ["aft-port", "fore-port", "fore"],
    ["fore", "fore-starboard", "aft-starboard"],
]


def ft2_gun(luck, theme, mass):
    """A system and its mass."""
    if theme == "kravak":
        size = luck.randint(1, 3 if mass > 18 else 2)
        railgun = {"type": "railgun", "class": size}, size + 1
        return luck.choice([railgun] * 3 + [({"type": "scattergun"}, 1)])
    batteries = [("a-battery", 3), ("b-battery", 2), ("b-battery", 2), ("c-battery", 1)]
    name, weight = luck.choice(batteries)
    guns = [({"type": name, "arcs": luck.choice(FT2_ARCS)}, weight)] * 5
    if theme == "mixed":
        guns += [({"type": "pulse-torpedo"}, 5), ({"type": "submunition"}, 1)]
        guns += [({"type": "aa-battery"}, 5) if mass > 36 else ({"type": "needle-beam"}, 2)]
    if theme == "missiles":
        kinds = ["missile"] * 3 + ["emp-missile", "needle-missile"]
        guns += [({"type": luck.choice(kinds)}, 2)] * 3
    return luck.choice(guns)


def book_gun(luck, theme, mass):
    if theme == "kravak":
        size = luck.randint(1, 4 if mass > 18 else 2)
        k_gun = {"type": "k-gun", "class": size}, size + 1
        return luck.choice([k_gun] * 4 + [({"type": "scattergun"}, 1), ({"type": "mkp"}, 1)])
    size = luck.choice([1, 2, 2, 3])
    arcs = {"arcs": luck.choice(BOOK_ARCS)} if size > 1 else {}
    guns = [({"type": "beam", "class": size, **arcs}, size)] * 5
    if theme == "mixed":
        guns += [({"type": "pulse-torpedo"}, 3), ({"type": "submunition"}, 1)]
        guns += [({"type": "beam", "class": 4, "arcs": FORE}, 5)] * (mass > 36)
        guns += [({"type": "needle-beam"}, 2)] * (mass <= 36)
    if theme == "missiles":
        guns += [({"type": "salvo-rack"}, 3)] * 2 + [({"type": "missile"}, 2)]
    return luck.choice(guns)


def design(luck, theme, mass, is_book):
    is_kravak = theme == "kravak"
    defence = luck.randint(0, 0 if mass <= 18 else 1 if mass <= 36 else 2)
    systems = [{"type": "pds" if is_book else "pdaf", "count": 1 + mass // 20}]
    room = mass / 2 - 2 * defence - 1 - mass // 20
    if theme == "fighters" and mass > 36:
        for _ in range(luck.randint(1, 3)):
            kind = luck.choice(["standard"] * 3 + ["heavy", "attack", "torpedo", "interceptor"])
            systems.append({"type": "fighter-bay", "fighters": kind})
            room -= 4
    first = True
    while room > 0 or first:
        # Every ship has one gun that lasts, so that a battle can be fought to the end.
        plain = "kravak" if is_kravak else "beams"
        system, weight = (book_gun if is_book else ft2_gun)(luck, plain if first else theme, mass)
        if not (first and system["type"] in ("scattergun", "mkp")):
            systems.append(system)
            room, first = room - weight, False
    made = {
        "mass": mass,
        "thrust": luck.choice([6, 6, 8] if mass <= 18 else [4, 4, 6] if mass <= 36 else [2, 4, 4]),
        "advanced_drive": is_kravak,
        "screens": 0 if is_kravak else defence,
        "armour": defence * is_kravak,
        "systems": systems,
    }
    if is_book:
        systems.append({"type": "fire-control", "count": 1 + (mass > 18) + (mass > 36)})
        made |= {"mass": 2 * mass, "hull": round(0.6 * mass), "armour": luck.randint(0, mass // 7)}
    return made


def mirrored(number, rules):
    """Fleet `number`, as a scenario. Any twelve in a row cover every size and theme."""
    luck = random.Random(number)
    count, theme = SHIP_COUNTS[number % len(SHIP_COUNTS)], THEMES[number % len(THEMES)]
    masses = [luck.randint(6, 18), luck.randint(20, 36), luck.randint(38, 70)]
    luck.shuffle(masses)
    if theme == "fighters":
        masses.sort(reverse=True)
    designs = {
        f"d{at}": design(luck, theme, mass, rules == "fleet-book") for at, mass in enumerate(masses)
    }
    width, height = luck.choice([(72, 48), (72, 72), (96, 72), (120, 100)])
    gap, speed = min(height - 8, luck.uniform(44, 70)), luck.randint(3, 10)
    middle, spacing = width / 2 + luck.uniform(-8, 8), luck.uniform(2.5, 4.5)
    blue = [
        {
            "design": f"d{at if at < 2 else luck.randrange(3)}",
            "at": [
                round(middle + (at + 1) // 2 * (-1) ** at * spacing + luck.uniform(-1, 1), 2),
                round((height - gap) / 2 + luck.uniform(-3, 3), 2),
            ],
            "speed": speed,
        }
        for at in range(count)
    ]
    red = [{**s, "at": [width - s["at"][0], height - s["at"][1]], "course": 6} for s in blue]
    return {
        "name": f"{count} a side, {theme}",
        "rules": rules,
        "turns": 30,
        **({"table": {"width": width, "height": height}} if luck.random() < 0.5 else {}),
        "designs": designs,
        "sides": {"blue": {"ships": blue}, "red": {"ships": red}},
    }


def written(scenario, path):
    path.write_text(tomli_w.dumps(scenario), encoding="utf-8")
    return path
