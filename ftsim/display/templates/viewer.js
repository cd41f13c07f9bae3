// The panels and the controls. Names are only ever set as text.

const MOVE_TIME = 700;
const FIRE_TIME = 1100;
const MOST_BOXES = 400;
const lastTurn = replay.frames.length - 1;
const byId = (id) => document.getElementById(id);
// The map shows these well enough, and they would push the fighting out of sight.
const folded = new Set(replay.ships.length > 4 ? ["Movement", "Attack runs"] : []);
const now = { turn: 0, share: 1, chosen: null, view: "whole", playing: 0 };

function add(parent, tag, className, text) {
  const made = Object.assign(document.createElement(tag), { className, textContent: text ?? "" });
  return parent.appendChild(made);
}

// Boxes are struck from the left. Those struck this turn stand out.
function addBoxes(card, className, boxes, struck, struckBefore) {
  const row = add(card, "span", `row ${className}`);
  for (let box = 0; box < boxes; box++) {
    add(row, "i", box >= struck ? "" : box >= struckBefore ? "struck fresh" : "struck");
  }
}

function addSystems(card, ship, state, isChosen) {
  const groups = new Map();
  ship.systems.forEach((system, number) => {
    const condition = state.lost.includes(number) ? "lost" : state.spent.includes(number) ? "spent" : "";
    if (!isChosen && (condition !== "lost" || state.fate !== "in-play")) return;
    const key = `${condition} ${system.name}`;
    groups.set(key, { name: system.name, condition, count: (groups.get(key)?.count ?? 0) + 1 });
  });
  const list = groups.size && add(card, "span", "systems");
  for (const { name, condition, count } of groups.values()) {
    add(list, "span", `system ${condition}`, count > 1 ? `${count} × ${name}` : name);
  }
}

function addCard(fleet, ship) {
  const [state, before] = [now.turn, Math.max(0, now.turn - 1)].map((t) => replay.frames[t].ships[ship.id]);
  const [isChosen, inPlay] = [ship.id === now.chosen, state.fate === "in-play"];
  const hull = ship.rows.reduce((total, boxes) => total + boxes);
  const card = add(fleet, "button", `card ${isChosen ? "chosen" : ""} ${inPlay ? "" : "gone"}`);
  card.dataset.id = ship.id;
  const title = add(card, "span", "title");
  add(title, "span", "name", ship.name);
  add(title, "span", "status", inPlay ? `${hull - state.damage} / ${hull}` : state.fate.replaceAll("-", " "));
  if (isChosen) {
    add(card, "span", "facts", `${ship.design}, mass ${ship.mass}, ${ship.points} points. Course ` +
      `${+state.course.toFixed(1) || 12}, ${replay.is_vector ? `facing ${state.facing}, ` : ""}` +
      `${state.inverted ? "inverted, " : ""}speed ${state.speed}, thrust ${state.thrust}. Repair parties: ${state.parties}.`);
  }
  if ((inPlay || isChosen || before.fate === "in-play") && hull + ship.armour <= MOST_BOXES) {
    if (ship.armour) addBoxes(card, "armour", ship.armour, ship.armour - state.armour, ship.armour - before.armour);
    let above = 0;
    for (const boxes of ship.rows) {
      addBoxes(card, "hull", boxes, state.damage - above, before.damage - above);
      above += boxes;
    }
  }
  addSystems(card, ship, state, isChosen);
}

function addPhase(log, phase) {
  const section = Object.assign(add(log, "details", ""), { open: !folded.has(phase) });
  add(section, "summary", "", phase);
  section.addEventListener("toggle", () => (section.open ? folded.delete(phase) : folded.add(phase)));
  return section;
}

function showPanels() {
  byId("fleets").replaceChildren();
  for (const side of new Set(units.map((unit) => unit.side))) {
    const fleet = add(byId("fleets"), "section", replay.colours[side]);
    add(add(fleet, "h2", "", side), "small", "", replay.doctrines[side]);
    for (const ship of replay.ships) if (ship.side === side) addCard(fleet, ship);
  }
  const [log, title] = [byId("log"), now.turn ? `Turn ${now.turn}` : "Deployment"];
  log.replaceChildren();
  add(log, "h2", "", title);
  let [phase, section] = [title, log];
  for (const line of replay.log.filter((each) => each.turn === now.turn)) {
    if (line.phase !== phase) section = addPhase(log, (phase = line.phase));
    const marks = `${line.follows ? "follows" : ""} ${line.units.includes(now.chosen) ? "chosen" : ""}`;
    add(section, "p", `${line.type} ${replay.colours[line.side] ?? ""} ${marks}`, line.text);
  }
  byId("slider").value = now.turn;
  byId("turn").value = now.turn ? `${title} of ${lastTurn}` : title;
  history.replaceState(null, "", `#turn=${now.turn}&ship=${now.chosen ?? ""}&view=${now.view}`);
}

function showMap() {
  if (now.view === "whole") Object.assign(camera, cameraOn(replay.bounds));
  if (now.view === "follow") {
    const [from, to] = [Math.max(0, now.turn - 1), now.turn].map((turn) => cameraOn(boundsOfTurn(turn)));
    for (const key in camera) camera[key] = from[key] + (to[key] - from[key]) * now.share;
  }
  for (const view of ["whole", "follow"]) byId(view).setAttribute("aria-pressed", now.view === view);
  drawMap(now.turn, now.share, now.chosen);
}

function show(changes) {
  Object.assign(now, changes);
  showPanels();
  showMap();
}

function goTo(turn) {
  cancelAnimationFrame(now.playing);
  byId("play").textContent = "Play";
  show({ turn: Math.max(0, Math.min(lastTurn, turn)), share: 1, playing: 0 });
}

function playOrPause() {
  if (now.playing) return goTo(now.turn);
  const [first, began] = [now.turn === lastTurn ? 1 : now.turn + 1, performance.now()];
  const step = () => {
    const elapsed = performance.now() - began;
    const turn = first + Math.floor(elapsed / (MOVE_TIME + FIRE_TIME));
    if (turn > lastTurn) return goTo(lastTurn);
    const share = Math.min(1, (elapsed % (MOVE_TIME + FIRE_TIME)) / MOVE_TIME);
    if (turn !== now.turn) show({ turn, share });
    else if (share !== now.share) {
      now.share = share;
      showMap();
    }
    now.playing = requestAnimationFrame(step);
  };
  byId("play").textContent = "Pause";
  step();
}

function choose(event) {
  const id = Number(event.target.closest("[data-id]")?.dataset.id);
  show({ chosen: id < replay.ships.length && id !== now.chosen ? id : null });
  document.querySelector(".card.chosen")?.focus();
}

const KEYS = {
  ArrowLeft: () => goTo(now.turn - 1),
  ArrowRight: () => goTo(now.turn + 1),
  Home: () => goTo(0),
  End: () => goTo(lastTurn),
  " ": playOrPause,
  Escape: () => show({ chosen: null }),
  w: () => show({ view: "whole" }),
  f: () => show({ view: "follow" }),
};
addEventListener("keydown", (event) => {
  if (!Object.hasOwn(KEYS, event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  KEYS[event.key]();
});
const BUTTONS = { back: KEYS.ArrowLeft, next: KEYS.ArrowRight, play: playOrPause, whole: KEYS.w, follow: KEYS.f, fleets: choose };
for (const [id, action] of Object.entries(BUTTONS)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));
addEventListener("resize", showMap);

// The map is drawn afresh all the time, so a ship is chosen on the press and not on the click.
let grip = null;
const under = (event) => {
  const box = map.getBoundingClientRect();
  return placeAt(event.clientX - box.left, event.clientY - box.top);
};
function holdUnder(event, [x, y]) {
  const [nowX, nowY] = under(event);
  Object.assign(camera, { x: camera.x + x - nowX, y: camera.y + y - nowY });
  now.view = "free";
  showMap();
}
map.addEventListener("pointerdown", (event) => {
  if (event.target.closest(".ship")) return choose(event);
  grip = under(event);
  map.setPointerCapture(event.pointerId);
});
map.addEventListener("pointermove", (event) => grip && holdUnder(event, grip));
map.addEventListener("lostpointercapture", () => (grip = null));
map.addEventListener("wheel", (event) => {
  event.preventDefault();
  const [place, least] = [under(event), cameraOn(replay.bounds).scale / 4];
  camera.scale = Math.max(least, Math.min(200, camera.scale * Math.exp(-event.deltaY / 500)));
  holdUnder(event, place);
});

// An address such as battle.html#turn=4&ship=2&view=follow opens at that moment.
const asked = new URLSearchParams(location.hash.slice(1));
now.chosen = replay.ships[asked.get("ship")]?.id ?? null;
now.view = asked.get("view") === "follow" ? "follow" : "whole";
goTo(parseInt(asked.get("turn")) || 0);
