// Each side's strength by turn, with the turning points marked.

const along = (turn) => `${(100 * turn) / (lastTurn || 1)}%`;

function drawStrip() {
  const [strip, most] = [byId("strip"), Math.max(1, ...Object.values(replay.strength).flat())];
  const chart = strip.firstElementChild;
  chart.setAttribute("viewBox", `0 0 ${lastTurn || 1} 1`);
  chart.setAttribute("preserveAspectRatio", "none");
  for (const side of replay.sides) {
    const d = line(replay.strength[side].map((points, turn) => [turn, 1 - points / most]));
    shape(chart, "path", { class: `strength ${replay.colours[side]}`, d });
  }
  add(strip, "i", "cursor");
  for (const [turn, moments] of Map.groupBy(replay.moments, ([turn]) => turn)) {
    const mark = add(strip, "button", "moment", "◆");
    mark.title = mark.ariaLabel = `Turn ${turn}: ${moments.map(([, text]) => text).join("; ")}`;
    mark.dataset.turn = turn;
    mark.style.left = along(turn);
  }
}

function showStrengths() {
  const strengths = byId("strengths");
  strengths.textContent = "Strength in points:";
  for (const side of replay.sides) {
    add(strengths, "b", replay.colours[side], ` ${side} ${Math.round(replay.strength[side][now.turn]).toLocaleString("en")}`);
  }
  const told = replay.moments.filter(([turn]) => turn === now.turn).map(([, text]) => text);
  if (told.length) add(strengths, "span", "", ` ◆ ${told.join("; ")}`);
  byId("strip").querySelector(".cursor").style.left = along(now.turn);
}
