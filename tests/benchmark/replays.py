"""A replay of a large battle: seconds to make its viewer, and how smoothly a browser plays it."""

from pathlib import Path

import ftsim
from ftsim.display.viewer import viewer_html
from tests.benchmark.commands import write_files
from tests.benchmark.processes import command, empty_folder, seconds_to
from tests.browser import chromium, opener

HEADINGS = ("A side", "Command", "Python", "Page", "Frames a second", "Longest frame")
_PLAY = """async () => {
  const times = [];
  document.getElementById("play").click();
  while (document.getElementById("play").textContent === "Pause") {
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def make():
    return viewer_html(ftsim.replay("fleets.toml"))


def measure():
    with empty_folder(), chromium() as browser, opener(browser) as open_page:
        for size in (30, 200):
            write_files("fleet-book", size)
            make()
            words = ("replay", "fleets.toml", "--html", "battle.html")
            taken = [
                min(seconds_to(*task) for _ in range(3)) for task in ((command, *words), (make,))
            ]
            gaps = open_page("battle.html", reduced_motion="no-preference").evaluate(_PLAY)
            yield (
                str(size),
                *(f"{seconds:.2f} s" for seconds in taken),
                f"{Path('battle.html').stat().st_size / 1e6:.1f} MB",
                f"{1000 * len(gaps) / sum(gaps):.0f}",
                f"{max(gaps):.0f} ms",
            )
