"""The manual's examples run, each page in an empty folder, from top to bottom."""

import re
import shlex
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r'^```(\w+)(?: title="(.+?)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)


def steps(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[1] or block[0] in ("sh", "python")]


@pytest.mark.parametrize("page", [page for page in PAGES if steps(page)], ids=lambda p: p.name)
def test_the_examples_run(page, cli, here):
    for language, title, text in steps(page):
        if title:
            (here / title).parent.mkdir(parents=True, exist_ok=True)
            (here / title).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(text, {})
        else:
            for line in text.replace("\\\n", " ").splitlines():
                if line.startswith("ftsim "):
                    cli(*shlex.split(line, comments=True)[1:])


@pytest.mark.parametrize("page", [*PAGES, *ROOT.glob("results/**/README.md")], ids=str)
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#([^)]+)", prose):
        headings = re.findall(r"(?m)^#+ (.+)", (page.parent / (target or page)).read_text("utf-8"))
        assert anchor in [
            re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings
        ]


def test_the_map_names_files_that_exist_and_every_package():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    named = set(re.findall(r"`([\w/]+/(?:\w+\.py)?)`", page))
    assert [p for p in named if not ((ROOT / p).exists() or (ROOT / "ftsim" / p).exists())] == []
    packages = {
        file.parent.relative_to(ROOT / "ftsim") for file in ROOT.glob("ftsim/*/**/__init__.py")
    }
    assert [p for p in packages if not any(n.startswith(f"{p.as_posix()}/") for n in named)] == []


RECIPES = ROOT / "docs" / "recipes.md"


@pytest.mark.parametrize("recipe", re.findall(r"\| `ftsim (.+?)` \|", RECIPES.read_text("utf-8")))
def test_a_recipe_runs(recipe, cli, here):
    for _, title, text in steps(RECIPES):
        (here / title).write_text(text, encoding="utf-8")
    command, *words = shlex.split(recipe)
    words += ["-n", 2] * (command != "odds")
    words += ["--doctrine", "charge"] * (command not in ("odds", "tournament"))
    assert "touches nothing" not in cli(command, *words)
