"""What a user installs: the wheel, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]


def run(*words, **options):
    done = subprocess.run([*map(str, words)], capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_wheel_lists_checks_and_plays(tmp_path):
    pip, alone = (sys.executable, "-m", "pip"), ("--no-deps", "--no-index")
    site, empty = tmp_path / "site", tmp_path / "empty"
    run(*pip, "wheel", *alone, "--no-build-isolation", "--wheel-dir", tmp_path, ROOT)
    [wheel] = tmp_path.glob("*.whl")
    run(*pip, "install", *alone, "--no-compile", "--target", site, wheel)
    empty.mkdir()
    away = {"cwd": empty, "env": os.environ | {"PYTHONPATH": str(site), "PYTHONUTF8": "1"}}
    where = run(sys.executable, "-c", "import ftsim.ai.charge as it; print(it.__file__)", **away)
    assert Path(where.strip()) == site / "ftsim" / "ai" / "charge.py"

    [command] = (site / "bin").glob("ftsim*")
    listed = json.loads(run(command, "list", "--json", **away))
    for topic, folder in (("scenarios", "scenarios"), ("rules", "ftsim/data/rules")):
        shipped = {path.stem for path in (ROOT / folder).glob("*.toml")}
        assert {row["name"] for row in listed[topic]} == shipped - {"blockade-tournament"}
    assert {"admiral", "charge"} <= {row["name"] for row in listed["doctrines"]}
    assert "a valid scenario" in run(command, "check", "duel", **away)
    result = json.loads(run(command, "run", "duel", "-n", 20, "--json", **away))
    assert sum(side["wins"] for side in result["sides"].values()) + result["draws"] == 20
    # The report's templates are data files, which a wheel can leave out.
    run(command, "run", "duel", "-n", 20, "--out", "kept", **away)
    run(command, "report", "kept", "--html", "report.html", **away)
    assert "<svg" in (empty / "report.html").read_text(encoding="utf-8")
