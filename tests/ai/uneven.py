"""Generated matches between fleets of different make-up, evened up by the size of red's."""

import copy
import random

import tomli_w

from ftsim.play.jobs import Job, play
from ftsim.play.match import prepare
from tests.ai.mirrored import RULE_SETS, design

FIRST_UNSEEN = 5000
"""Doctrines, and the ways that `best` tries, are tuned only on matches numbered below this."""
GOALS = (
    *("destroy", "destroy", "points", "destroy", "station", "destroy", "blockade"),
    *("destroy", "flagship", "breaks", "convoy", "destroy", "hold-out"),
)
THEMES = ("beams", "fighters", "kravak", "mixed", "missiles", "beams", "mixed")
STOCK = {
    "beams": (
        "frigate destroyer light-cruiser escort-cruiser heavy-cruiser battlecruiser battleship",
        "harrison ticonderoga novgorod tibet petrograd markgraf maria-von-burgund",
    ),
    "mixed": (
        "lancer torpedo-destroyer super-destroyer privateer strike-cruiser needle-cruiser",
        "ticonderoga furious victoria tibet ibiza waldburg",
    ),
    "fighters": (
        "light-carrier escort-carrier battledreadnought escort-cruiser destroyer",
        "ark-royal komarov jeanne-darc furious ticonderoga",
    ),
    "missiles": ("missile-cruiser missile-cruiser destroyer", "suffren jerez waldburg ibiza"),
    "kravak": ("katak dakak ditok vobok vadok kovol", "katak katak vobok kovol"),
}
"""Designs for the second edition, and for the Fleet Books."""
MOST_SHIPS = 7
_SEED, _BATTLES = 77, 100


def fleet(luck, theme, is_book, designs, prefix):
    """The designs of a fleet's ships, in the order in which they join it."""
    if luck.random() < 0.4:
        pool = STOCK[theme][is_book].split()
        names = [luck.choice(pool[:3]), *luck.choices(pool, k=2)]
    else:
        masses = [luck.randint(6, 18), luck.randint(20, 36), luck.randint(38, 70)]
        masses = luck.choices(masses, k=3)
        masses[0] = max(masses[0], 44 * (theme == "fighters"))
        names = [f"{prefix}{at}" for at in range(3)]
        designs |= {n: design(luck, theme, m, is_book) for n, m in zip(names, masses, strict=True)}
    return [names[0], *luck.choices(names, k=MOST_SHIPS - 1)]


def line(luck, names, x, y, course, speed):
    spacing = luck.uniform(2.5, 5)
    return [
        {
            "design": name,
            "at": [round(x + (at + 1) // 2 * (-1) ** at * spacing, 1), y],
            "course": course,
            "speed": speed,
            "scatter": 2,
        }
        for at, name in enumerate(names)
    ]


def drawn(number, attempt):
    """A match in which red has every ship that it may get."""
    luck, designs = random.Random(f"{number} {attempt}"), {}
    rules, goal = RULE_SETS[number % len(RULE_SETS)], GOALS[number % len(GOALS)]
    is_book, themes = rules == "fleet-book", (THEMES[number % len(THEMES)], luck.choice(THEMES))
    width, height = luck.choice([(72, 48), (72, 72), (96, 72), (120, 100)])
    if goal in ("blockade", "convoy"):
        height = max(height, 72)
    gap = min(height - 10, luck.randint(44, 70))
    south, north, middle = (height - gap) // 2, (height + gap) // 2, width / 2
    ours = fleet(luck, themes[0], is_book, designs, "b")[: luck.choice([1, 2, 3, 3, 4, 5, 6])]
    theirs = fleet(luck, themes[1], is_book, designs, "r")
    blue = {"ships": line(luck, ours, middle, south, 12, luck.randint(3, 10))}
    course, x = luck.choice([6, 6, 6, 5, 7]), middle + luck.randint(-10, 10)
    red = {"ships": line(luck, theirs, x, north, course, luck.randint(3, 10))}
    turns = _set_goal(luck, goal, blue, red, designs, is_book)
    has_table = goal in ("blockade", "convoy", "hold-out") or luck.random() < 0.6
    return {
        "name": f"{goal}: {' against '.join(themes)}",
        "rules": rules,
        "turns": turns,
        **({"table": {"width": width, "height": height}} if has_table else {}),
        "designs": designs,
        "sides": {"blue": blue, "red": red},
    }


def _set_goal(luck, goal, blue, red, designs, is_book):
    """Gives the number of turns."""
    first = blue["ships"][0]
    match goal:
        case "points":
            blue["goal"] = red["goal"] = "points"
            return luck.randint(8, 14)
        case "breaks":
            blue["goal"] = red["goal"] = {"breaks_at": 0.5}
        case "flagship":
            first["name"] = red["ships"][0]["name"] = "Flag"
            blue["goal"] = red["goal"] = {"destroy": "Flag"}
        case "hold-out":
            blue["goal"] = "hold-out"
            return luck.randint(7, 12)
        case "station":
            base = design(luck, "beams", luck.randint(40, 90), is_book)
            designs["base"] = base | {"kind": "station", "thrust": 0}
            first |= {"design": "base", "name": "Base", "speed": 0}
            blue |= {"ships": blue["ships"][:3], "goal": {"protect": "Base"}}
            red["goal"] = {"destroy": "Base"}
            return luck.randint(12, 24)
        case "blockade":
            designs["runner"] = design(luck, "beams", luck.randint(6, 30), is_book)
            first |= {"design": "runner", "speed": luck.randint(8, 20)}
            blue |= {"ships": [first], "goal": {"exit": "north"}}
            for at, ship in enumerate(red["ships"]):
                ship |= {"speed": luck.randint(0, 4)}
                ship["at"] = [first["at"][0] + (at + 1) // 2 * (-1) ** at * 9, ship["at"][1] - 12]
            return 12
        case "convoy":
            designs["hauler"] = {"kind": "merchant", "mass": 50, "thrust": 2}
            designs["hauler"] |= {"hull": 10} if is_book else {}
            haulers = first | {"design": "hauler", "count": 3, "speed": 8}
            blue["ships"] = [*blue["ships"][:3], haulers]
            blue["goal"] = {"exit": "north", "ships": 2, "among": ["hauler"]}
            return 14
    return 30


def _with_red(written, size, hulls):
    """`size` ships, of which a fraction is one that starts damaged."""
    made = copy.deepcopy(written)
    ships = made["sides"]["red"]["ships"] = made["sides"]["red"]["ships"][: int(size) + 1]
    ships[-1]["damage"] = int(0.8 * hulls[int(size)] * (1 - size % 1))
    return made


def write_uneven(number, path, overlay=""):
    """Match `number`, in which blue wins 40% to 60% of a short run under `admiral`."""

    def match_of(written):
        path.write_text(tomli_w.dumps(written), encoding="utf-8")
        return prepare(path, None, {"blue": "admiral", "red": "admiral"})

    for attempt in range(100):
        written = drawn(number, attempt)
        written["rules"] += overlay and f"+{overlay}"
        hulls = [sum(ship.build.rows) for ship in match_of(written).setup.forces[1].ships]
        low, high = 0, MOST_SHIPS
        for _ in range(6):
            size = (low + high) / 2
            job = Job(match_of(_with_red(written, size, hulls)), _SEED, 0, _BATTLES, explain=False)
            winners = play(job).rows[:, 1]
            blue, red = (winners == 0).mean(), (winners == 1).mean()
            if min(blue, red) >= 0.4:
                return path
            low, high = (size, high) if blue > red else (low, size)
    raise AssertionError(f"match {number} cannot be evened up")
