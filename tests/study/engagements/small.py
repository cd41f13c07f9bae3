"""A small family of engagements, and a quick doctrine, for questions whose answers are known."""

from pathlib import Path

FAMILY = """
setups = 4
ships = [6, 8]
[fields.ft2]
opponents = ["destroyer", "heavy-cruiser"]
hulls = ["super-destroyer", "heavy-cruiser"]
[fields.fleet-book]
opponents = ["ticonderoga", "suffren"]
hulls = ["tibet", "markgraf"]
"""
QUICK = {"engagements": "small.toml", "doctrines": "range-keeper", "progress": False}
WORDS = ("--engagements", "small.toml", "--doctrine", "range-keeper")
GUNS = """
extends = "ft2"
[weapons]
copy = { like = "b-battery", points = 70 }
double = { like = "b-battery", mass = 4, damage.dice = [4, 2] }
worse = { like = "b-battery", damage.dice = [1, 1] }
brick = { like = "c-battery", mass = 3 }
dud = { like = "b-battery", damage.faces = [0, 0, 0, 0, 0, 0], damage.row = 0 }
"""
TWINS = """
[designs]
one = { mass = 14, thrust = 6, systems = [{ type = "b-battery", count = 3 }] }
other = { mass = 14, thrust = 6, systems = [{ type = "b-battery", count = 3 }] }
gilded = { mass = 14, thrust = 6, systems = [{ type = "b-battery", count = 3 }, "tug-drive"] }
"""
BARGAIN = 'extends = "ft2"\n[weapons.plum]\nlike = "b-battery"\ndamage.dice = [5, 4]\n'


def write_files():
    files = {"small": FAMILY, "guns": GUNS, "twins": TWINS, "bargain": BARGAIN}
    for name, text in files.items():
        Path(f"{name}.toml").write_text(text, encoding="utf-8")
