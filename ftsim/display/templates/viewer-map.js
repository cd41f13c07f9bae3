// The table: everything is drawn in pixels, so that ships and names keep their size at any zoom.

const replay = JSON.parse(document.getElementById("replay").textContent);
const units = [...replay.ships, ...replay.flights];
const map = document.getElementById("map");
const eventsOn = replay.frames.map(() => []);
for (const event of replay.events) eventsOn[event.turn].push(event);

const SHAPES = {
  ship: "M0-1.25L.85 1L0 .5L-.85 1Z",
  merchant: "M0-1.2L.65-.5V1H-.65V-.5Z",
  station: "M0-1.2L.85-.6L.95 .4L0 1L-.95 .4L-.85-.6Z",
  destroyed: "M-.7-.7L.7 .7M-.7 .7L.7-.7",
  fighters: "M0-1.3L.5-.2H-.5ZM-.7-.1L-.2 1H-1.2ZM.7-.1L1.2 1H.2Z",
  missiles: "M0-1.2L.35-.4V.5L.7 1.1H-.7L-.35 .5V-.4Z",
  salvos: "M0-1.3L.35-.35L1.3 0L.35 .35L0 1.3L-.35 .35L-1.3 0L-.35-.35Z",
};
const MOST_LABELS = 60;
const camera = { x: 0, y: 0, scale: 1 };

function shape(parent, tag, attributes, text) {
  const made = document.createElementNS(map.namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  if (text !== undefined) made.textContent = text;
  return parent.appendChild(made);
}

const colourOf = (id) => replay.colours[units[id].side];
const points = (places) => places.map(pixel).join(" ");
const pathOf = (move) => (move.via ? [move.from, move.via, move.at] : [move.from, move.at]);

function pixel([x, y]) {
  const [left, top] = [(x - camera.x) * camera.scale, (camera.y - y) * camera.scale];
  return [map.clientWidth / 2 + left, map.clientHeight / 2 + top];
}

function placeAt(left, top) {
  const [x, y] = [left - map.clientWidth / 2, map.clientHeight / 2 - top];
  return [camera.x + x / camera.scale, camera.y + y / camera.scale];
}

function cameraOn([west, south, east, north]) {
  const scale = Math.min(map.clientWidth / (east - west), (map.clientHeight - 40) / (north - south));
  return { x: (west + east) / 2, y: (south + north) / 2, scale };
}

function boundsOfTurn(turn) {
  const places = replay.frames[turn].ships.filter((s) => s.fate === "in-play").map((s) => s.at);
  for (const event of eventsOn[turn]) places.push(...[event.from, event.at].filter(Boolean));
  if (!places.length) return replay.bounds;
  const edge = (pick, axis) => places.reduce((most, at) => pick(most, at[axis]), places[0][axis]);
  return [edge(Math.min, 0) - 7, edge(Math.min, 1) - 5, edge(Math.max, 0) + 7, edge(Math.max, 1) + 5];
}

// The part of a path that has been travelled. A ship's two legs are equally long.
function partOf(path, share) {
  const legs = share * (path.length - 1);
  const whole = Math.min(Math.floor(legs), path.length - 2);
  const along = (axis) => path[whole][axis] + (path[whole + 1][axis] - path[whole][axis]) * (legs - whole);
  return [...path.slice(0, whole + 1), [along(0), along(1)]];
}

function drawGrid() {
  const [[west, north], [east, south]] = [placeAt(0, 0), placeAt(map.clientWidth, map.clientHeight)];
  let step = 3;
  while (step * camera.scale < 60) step *= 2;
  if (replay.table) {
    const [x, y] = pixel([0, replay.table.height]);
    const [width, height] = [replay.table.width * camera.scale, replay.table.height * camera.scale];
    shape(map, "rect", { class: "table", x, y, width, height });
  }
  for (let at = Math.ceil(west / step) * step; at < east; at += step) {
    const [x] = pixel([at, 0]);
    shape(map, "path", { class: "grid", d: `M${x} 0v${map.clientHeight}` });
    shape(map, "text", { class: "scale", x: x + 3, y: 12 }, at);
  }
  for (let at = Math.ceil(south / step) * step; at < north; at += step) {
    const [, y] = pixel([0, at]);
    shape(map, "path", { class: "grid", d: `M0 ${y}h${map.clientWidth}` });
    if (y > 30) shape(map, "text", { class: "scale", x: 4, y: y - 3 }, at);
  }
}

function drawTerrain(turn, share) {
  const [before, after] = [Math.max(0, turn - 1), turn].map((each) => replay.frames[each]);
  replay.terrain.forEach(({ kind, radius }, number) => {
    const [cx, cy] = pixel(partOf([before.terrain[number], after.terrain[number]], share).at(-1));
    shape(shape(map, "circle", { class: kind, cx, cy, r: radius * camera.scale }), "title", {}, kind);
  });
  for (const { at, side, reach } of (share === 1 ? after : before).mines) {
    const mine = shape(map, "g", { class: `mine ${replay.colours[side]}`, transform: `translate(${pixel(at)})` });
    shape(mine, "title", {}, `${side} mine`);
    shape(mine, "circle", { r: reach * camera.scale });
    shape(mine, "path", { d: "M-5 0H5M0-5V5M-3.5-3.5L3.5 3.5M-3.5 3.5L3.5-3.5" });
  }
  for (const event of eventsOn[turn].filter(({ type }) => share === 1 && type === "sets-off")) {
    const [cx, cy] = pixel(event.mine_at);
    shape(map, "circle", { class: "blast", cx, cy, r: 7 });
  }
}

// Under vector movement a counter points where the ship faces, and an arrow shows where it will drift.
function drawDrift({ id, at, course, speed }) {
  const [start, length] = [pixel(at), speed * camera.scale];
  shape(map, "path", {
    class: `drift ${colourOf(id)}`,
    d: `M0 0V${-length}m-3.5 6l3.5-6l3.5 6`,
    transform: `translate(${start}) rotate(${course * 30})`,
  });
}

// Draws the tracks, and gives where each unit that moves this turn has got to.
function drawTracks(turn, share, chosen) {
  const [tracks, stops, moved] = [new Map(), new Map(), new Map()];
  for (const event of eventsOn.slice(0, turn + 1).flat()) {
    if (!event.from) continue;
    const path = partOf(pathOf(event), event.turn === turn ? share : 1);
    if (event.turn === turn) moved.set(event.id, { ...event, at: path.at(-1) });
    if (event.id < replay.ships.length) {
      tracks.set(event.id, [...(tracks.get(event.id) ?? []), ...path]);
      stops.set(event.id, `${stops.get(event.id) ?? ""}M${pixel(event.from)}h0`);
    } else if (event.turn === turn) {
      shape(map, "polyline", { class: `trail ${colourOf(event.id)}`, points: points(path) });
    }
  }
  for (const [id, path] of tracks) {
    const kind = `${colourOf(id)} ${id === chosen ? "chosen" : ""}`;
    shape(map, "polyline", { class: `track ${kind}`, points: points(path) });
    shape(map, "path", { class: `stops ${kind}`, d: stops.get(id) });
  }
  return moved;
}

// One wedge for each arc and reach, so that the shade deepens where more kinds of weapon bear.
function drawArcs(state) {
  const [[x, y], width] = [pixel(state.at), (2 * Math.PI) / replay.arcs.length];
  const wedges = new Set();
  units[state.id].systems.forEach((system, number) => {
    if (!system.reach || state.lost.includes(number) || state.spent.includes(number)) return;
    const radius = system.reach * camera.scale;
    const rim = (angle) => [x + radius * Math.sin(angle), y - radius * Math.cos(angle)];
    for (const arc of system.arcs) {
      const middle = (state.facing * Math.PI) / 6 + replay.arcs.indexOf(arc) * (state.inverted ? -width : width);
      const [first, last] = [rim(middle - width / 2), rim(middle + width / 2)];
      wedges.add(`M${x} ${y}L${first}A${radius} ${radius} 0 0 1 ${last}Z`);
    }
  });
  for (const d of wedges) shape(map, "path", { class: `arc ${colourOf(state.id)}`, d });
}

function drawShots(turn) {
  const volleys = new Map();
  for (const shot of eventsOn[turn].filter((event) => event.type === "fires")) {
    const key = `${shot.id} ${shot.target_id}`;
    volleys.set(key, { ...shot, harm: (volleys.get(key)?.harm ?? 0) + (shot.damage ?? shot.kills) });
  }
  for (const volley of volleys.values()) {
    shape(map, "polyline", {
      class: `shot ${colourOf(volley.id)} ${volley.harm ? "hit" : ""} ${"kills" in volley ? "defence" : ""}`,
      points: points([volley.at, volley.target_at]),
      style: `stroke-width: ${Math.min(3.5, 0.8 + volley.harm / 4)}`,
    });
  }
}

function drawCounter(unit, classes, outline, at, course, size) {
  const counter = shape(map, "g", {
    class: `${classes} ${colourOf(unit.id)}`,
    transform: `translate(${pixel(at)})`,
    "data-id": unit.id,
  });
  shape(counter, "title", {}, `${unit.side} ${unit.name}`);
  if (unit.rows) shape(counter, "circle", { r: size + 7 });
  const transform = `rotate(${course * 30}) scale(${size})`;
  shape(counter, "path", { d: SHAPES[outline], transform, "vector-effect": "non-scaling-stroke" });
}

function drawShip(state, turn, isDone, chosen) {
  const ship = units[state.id];
  const size = Math.min(13, 4.5 + Math.sqrt(ship.mass) * 0.7);
  const before = replay.frames[Math.max(0, turn - 1)].ships[state.id];
  const isWreck = replay.lost_fates.includes(state.fate);
  const outline = isWreck ? "destroyed" : ship.kind in SHAPES ? ship.kind : "ship";
  const classes = `ship ${isWreck ? "destroyed" : state.fate} ${state.fate === "in-play" ? "" : "gone"} ${state.id === chosen ? "chosen" : ""}`;
  if (isWreck && before.fate !== state.fate) {
    const [cx, cy] = pixel(state.at);
    shape(map, "circle", { class: "blast", cx, cy, r: size + 7 });
  }
  if (replay.is_vector && isDone && state.speed && state.fate === "in-play") drawDrift(state);
  drawCounter(ship, classes, outline, state.at, isWreck ? 0 : state.facing, size);
  const harm = isDone ? state.damage - before.damage + before.armour - state.armour : 0;
  const isNamed = [state.fate, before.fate].includes("in-play") || state.id === chosen;
  return { id: state.id, at: pixel(state.at), size, text: isNamed ? ship.name : "", harm };
}

// Those in the air at the end of the turn, and those that struck, landed or fell during it.
function drawFlights(turn, isDone, moved) {
  const flying = new Map(replay.frames[isDone ? turn : turn - 1].flights.map((f) => [f.id, f]));
  const seen = new Map(flying);
  for (const event of eventsOn[turn]) {
    if (event.id >= replay.ships.length && (isDone || event.from)) seen.set(event.id, event);
  }
  return [...seen.keys()].map((id) => {
    const [unit, move] = [units[id], moved.get(id)];
    const at = (isDone ? flying.get(id) ?? seen.get(id) : move ?? seen.get(id)).at;
    const heading = move && (Math.atan2(at[0] - move.from[0], at[1] - move.from[1]) * 6) / Math.PI;
    const isGone = isDone && !flying.has(id);
    drawCounter(unit, `flight ${isGone ? "gone" : ""}`, unit.kind, at, heading ?? 0, 6);
    const text = unit.kind === "fighters" && flying.has(id) ? `×${flying.get(id).size}` : "";
    return { id, at: pixel(at), size: 6, text, harm: 0 };
  });
}

// Each name goes as near its counter as it can without covering a counter or another name.
function drawLabels(counters, chosen) {
  const taken = counters.map(({ at: [x, y], size }) => [x - size, y - size, 2 * size, 2 * size]);
  const overlap = (a, b) => [0, 1].every((i) => a[i] < b[i] + b[i + 2] && b[i] < a[i] + a[i + 2]);
  const named = counters.filter((c) => c.text && (counters.length <= MOST_LABELS || c.id === chosen));
  for (const { id, at: [x, y], size, text, harm } of named) {
    const label = shape(map, "text", { class: `label ${colourOf(id)}` }, text);
    if (harm) shape(label, "tspan", {}, ` −${harm}`);
    const [width, spots] = [label.getComputedTextLength() + 4, []];
    for (const gap of [size + 4, size + 22, size + 48, size + 80]) {
      for (let rise = -91; rise <= 91; rise += 13) spots.push([gap, rise], [-gap, rise]);
    }
    spots.sort((a, b) => Math.hypot(...a) - Math.hypot(...b));
    const boxOf = ([gap, rise]) => [x + gap - (gap < 0 ? width : 0), y + rise - 6.5, width, 13];
    const isFree = (box) => box[0] > 0 && box[0] + width < map.clientWidth && !taken.some((other) => overlap(box, other));
    const spot = spots.find((each) => isFree(boxOf(each))) ?? spots[0];
    taken.push(boxOf(spot));
    label.setAttribute("transform", `translate(${boxOf(spot)[0] + 2} ${y + spot[1] + 4})`);
    if (Math.hypot(...spot) > size + 10) {
      shape(map, "path", { class: `leader ${colourOf(id)}`, d: `M${x} ${y}l${spot}` });
    }
  }
}

// `share` is how much of the turn's movement has been made. Fire shows once it is all made.
function drawMap(turn, share, chosen) {
  const isDone = share === 1;
  map.replaceChildren();
  drawGrid();
  drawTerrain(turn, share);
  const moved = drawTracks(turn, share, chosen);
  const states = replay.frames[isDone ? turn : turn - 1].ships.map((state) => {
    const move = moved.get(state.id);
    if (isDone || !move) return state;
    return { ...state, fate: "in-play", at: move.at, facing: move.facing - (move.turned ?? 0) * (1 - share) };
  });
  if (states[chosen]?.fate === "in-play") drawArcs(states[chosen]);
  if (isDone) drawShots(turn);
  const present = states.filter((state) => !["not-arrived", "left-out"].includes(state.fate));
  const ships = present.map((state) => drawShip(state, turn, isDone, chosen));
  drawLabels([...ships, ...drawFlights(turn, isDone, moved)], chosen);
}
