// The turn's log, and the story of the chosen ship or flight.

const ROUTINE = ["moves", "flies", "screens", "changes"];
// The map shows these well enough, and they would push the fighting out of sight.
const folded = new Set(replay.ships.length > 4 ? ["Movement", "Attack runs"] : []);
const titleOf = (turn) => (turn ? `Turn ${turn}` : "Deployment");
if (replay.ships.length > 100) for (const { log } of turns) for (const [phase] of log) folded.add(phase);

function addLine(parent, [, type, text, ids, follows]) {
  const marks = `${ids.length ? colourOf(ids[0]) : ""} ${follows ? "follows" : ""} ${ids.includes(now.chosen) ? "chosen" : ""}`;
  add(parent, "p", `${type} ${marks}`, text);
}

// A folded phase is filled in only when it is opened.
function addPhase(log, phase, lines) {
  const section = Object.assign(add(log, "details", ""), { open: !folded.has(phase) });
  add(section, "summary", "", phase);
  const fill = () => section.open && lines.splice(0).forEach((line) => addLine(section, line));
  section.addEventListener("toggle", () => {
    section.open ? folded.delete(phase) : folded.add(phase);
    fill();
  });
  fill();
}

function showLog() {
  const log = byId("log");
  const focused = log.contains(document.activeElement) && document.activeElement.textContent;
  log.replaceChildren();
  add(log, "h2", "", titleOf(now.turn));
  const phases = [];
  for (const line of turns[now.turn].log) {
    if (phases.at(-1)?.[0][0] === line[0]) phases.at(-1).push(line);
    else phases.push([line]);
  }
  for (const lines of phases) addPhase(log, lines[0][0], lines);
  if (focused) ([...log.querySelectorAll("summary")].find((each) => each.textContent === focused) ?? log).focus();
}

// As in "Furious 2 (14), Tibet (3)": the damage that each rolled, or its kills.
function tally(volleys, whose) {
  const totals = [...Map.groupBy(volleys, (volley) => volley[whose])].map(([id, own]) => [id, sum(own.map((v) => v[4]))]);
  return totals.filter(([, harm]) => harm).sort((a, b) => b[1] - a[1]).map(([id, harm]) => `${units[id].name} (${harm})`).join(", ");
}

// All that happened to it in the whole battle. A ship's own fire is only added up.
function showStory() {
  const [story, id] = [byId("story"), now.chosen];
  story.replaceChildren();
  if (id === null) return;
  story.className = colourOf(id);
  add(add(story, "h2", "", units[id].name), "small", "", `${units[id].side} ${units[id].design ?? units[id].kind}`);
  const volleys = turns.flatMap((turn) => turn.volleys);
  const [taken, given] = [tally(volleys.filter((v) => v[1] === id), 0), tally(volleys.filter((v) => v[0] === id), 1)];
  add(story, "p", "tally", taken ? `Hit by ${taken}.` : "No fire hurt it.");
  if (given) add(story, "p", "tally", `It hit ${given}.`);
  turns.forEach(({ log }, turn) => {
    const lines = log.filter(([, type, , ids]) =>
      ids.includes(id) && !ROUTINE.includes(type) && !(isShip(id) && type === "fires" && ids[0] === id));
    if (lines.length) add(story, "button", "when", titleOf(turn)).dataset.turn = turn;
    for (const line of lines) addLine(story, line);
  });
  byId("telling").scrollTop = 0;
}
