"""A doctrine that will not load, will not compile, raises, breaks the rules or hangs."""

import os
import shlex
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

import ftsim
from ftsim.cli import execute
from ftsim.model.reading.files import PACKAGE
from ftsim.replays.replay import StoppedError
from tests.doctrine.own import LINE, rows, write

pytestmark = pytest.mark.usefixtures("here")


def complaint_about(path):
    with pytest.raises(ftsim.DoctrineError) as caught:
        rows(path)
    return str(caught.value)


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("def helm(view, ship)\n    pass", "line 1: def helm(view, ship)"),
        ("x = 1\nimport no_such_thing", "line 2: import no_such_thing"),
        ("def hlem(view, ship): pass", 'Rename "hlem"'),
        ("def helm(ship): pass", "helm must be a function that takes"),
        ("raise SystemExit", "cannot be loaded"),
    ],
)
def test_a_file_that_will_not_load(text, wanted):
    Path("mine.py").write_text(text)
    assert wanted in complaint_about("mine.py")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("x = statistics.mean([1, 2])", "it uses statistics.mean"),
        ("x = sum(enemy.damage for enemy in view.enemies)", "Put [ ] round it"),
        ("x = min(view.enemies, key=boxes_left)", "Write a loop"),
        ("import json", "imports inside a function"),
    ],
)
def test_what_cannot_be_compiled_gets_its_line_and_a_remedy_that_works(line, reason):
    helm = f"{line}\nreturn STEADY"
    complaint = complaint_about(write("mine.py", helm, "import statistics", plain=False))
    assert f"mine.py, line 5: {line}" in complaint
    assert reason in complaint
    assert "PLAIN_PYTHON = True" in complaint
    assert len(complaint.splitlines()) == 3
    assert len(rows(write("mine.py", helm, "import statistics", plain=True), battles=1)) == 1


@pytest.mark.parametrize(
    ("line", "remedy"),
    [
        ("return Order(0, ship.sped)", 'Did you mean "speed"?'),
        ("return Order(0, distanc(ship, ship))", "import distance"),
        ("return Order(0, ship.hull)", 'Did you mean "design.hull"?'),
        ("return steer_for(ship, 3)", "It takes (ship, goal, speed)"),
    ],
)
def test_a_slip_is_not_blamed_on_the_compiler(line, remedy):
    complaint = complaint_about(write("mine.py", line, plain=False))
    assert f"line 5: {line}" in complaint
    assert remedy in complaint
    assert "PLAIN_PYTHON" not in complaint


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("helm", ["return Order(0, 0.5)", "return (0, 1)", "pass"])
def test_helm_must_give_an_order(helm, plain):
    assert "helm must return Order" in complaint_about(write("mine.py", helm, plain=plain))


@pytest.mark.parametrize(
    ("helm", "plain", "wanted"),
    [
        ("return Order(0, 0 // (3 - view.turn))", False, "raised ZeroDivisionError"),
        ("return Order(0, 0 // (3 - view.turn))", True, "mine.py, line 5: return Order"),
        ("return Order(3 * (view.turn == 3), 0)", True, "a sharper turn than it can make"),
    ],
)
def test_a_fault_stops_the_run_and_its_replay_command_shows_it(helm, plain, wanted, capfd):
    write("mine.py", helm, plain=plain)
    assert execute(["run", str(LINE), "--doctrine", "blue=mine.py", "--jobs", "1"]) == 2
    out, complaint = capfd.readouterr()
    assert out == ""
    assert 'Doctrine "mine", in helm for line-cruiser 1 (blue) on turn 3' in complaint
    assert wanted in complaint

    assert execute(shlex.split(complaint.splitlines()[-1])[1:]) == 2
    account, complaint = capfd.readouterr()
    assert "Turn 2" in account
    assert "Stopped on turn 3" in account
    assert wanted in complaint


def test_a_compiled_doctrine_that_hangs_is_stopped_and_named():
    write("stuck.py", "while view.turn == 2:\n    pass\nreturn STEADY", plain=False)
    with pytest.raises(ftsim.DoctrineError, match=r'"stuck", in helm .* turn 2, gave no answer'):
        ftsim.run(LINE, doctrines={"blue": "stuck.py"}, n=5, jobs=1)


def test_a_replay_of_a_plain_doctrine_that_hangs_ends_there():
    write("stuck.py", "time.sleep(600 * (view.turn == 2))\nreturn STEADY", "import time")
    with pytest.raises(StoppedError, match=r'"stuck", in helm .* gave no answer') as caught:
        ftsim.replay(LINE, doctrines={"blue": "stuck.py"})
    assert {event["turn"] for event in caught.value.replay.events} == {1}


@pytest.mark.skipif(os.name == "nt", reason="Windows has no SIGINT to send")
def test_ctrl_c_stops_a_doctrine_that_is_thinking():
    helm = "open('pid', 'a').write(f'{os.getpid()} ')\ntime.sleep(600)"
    write("slow.py", helm, "import os, time")
    command = [sys.executable, "-m", "ftsim", "replay", str(LINE), "--doctrine", "blue=slow.py"]
    environment = os.environ | {"PYTHONPATH": str(PACKAGE.parent)}
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        while process.poll() is None and not (Path("pid").exists() and Path("pid").read_text()):
            time.sleep(0.1)
        process.send_signal(signal.SIGINT)
        assert "Traceback" not in process.communicate(timeout=60)[1]
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(Path("pid").read_text()), 0)


@pytest.mark.parametrize(
    "helm", ["return Order(0, int(ship.x - K))", "return Order(0, ship.x > K)"]
)
def test_a_parameter_used_as_a_number(helm):
    path = write("mine.py", helm, top='K = parameter("k", 1.0, 0, 2)', plain=False)
    assert "Read it with value(view," in complaint_about(path)
