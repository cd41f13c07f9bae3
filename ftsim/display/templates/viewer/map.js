// The counters and their fire. They are drawn in pixels, to keep their size at any zoom.

const SHAPES = {
  warship: "M0-1.25L.85 1L0 .5L-.85 1Z",
  merchant: "M0-1.2L.65-.5V1H-.65V-.5Z",
  station: "M0-1.2L.85-.6L.95 .4L0 1L-.95 .4L-.85-.6Z",
  destroyed: "M-.7-.7L.7 .7M-.7 .7L.7-.7",
  fighters: "M0-1.3L.5-.2H-.5ZM-.7-.1L-.2 1H-1.2ZM.7-.1L1.2 1H.2Z",
  missiles: "M0-1.2L.35-.4V.5L.7 1.1H-.7L-.35 .5V-.4Z",
  salvos: "M0-1.3L.35-.35L1.3 0L.35 .35L0 1.3L-.35 .35L-1.3 0L-.35-.35Z",
  blasts: "M0-1A1 1 0 1 0 0 1A1 1 0 1 0 0-1Z",
  mine: "M-1 0H1M0-1V1M-.7-.7L.7 .7M-.7 .7L.7-.7",
};
const FINGER = 22; // how far from a counter a click may fall
// Built once for a turn and a camera. `moveScene` then only shifts it.
let scene = null;

function shipCounter(state, turn) {
  const { id, fate } = state;
  const [ship, was] = [units[id], turnBefore(turn).ships[id]];
  const isNamed = [fate, was.fate].includes("in-play") || turns[turn].moves.has(id) || id === now.chosen;
  const isWreck = replay.lost_fates.includes(fate);
  return {
    id, isNamed, isWreck,
    at: state.at,
    classes: `ship ${fate === "in-play" ? "" : "gone"} ${isNamed ? "" : "old"}`,
    size: Math.min(13, 4.5 + Math.sqrt(ship.mass) * 0.7) * (isNamed ? 1 : 0.6),
    facing: state.facing,
    turned: sum((turns[turn].moves.get(id) ?? []).map(({ turned }) => turned ?? 0)),
    drift: replay.is_vector && fate === "in-play" && state.speed ? state : null,
    harm: Math.max(0, state.damage - was.damage + was.armour - state.armour),
    isNew: was.fate === "not-arrived" && !turns[turn].moves.has(id),
  };
}

function flightCounter([id, at], turn) {
  const [flying, [from]] = [turns[turn].flying.get(id), pathOf(turns[turn], id)];
  return {
    id, at,
    isNamed: true,
    classes: `flight ${kindOf(units[id])} ${flying ? "" : "gone"}`,
    size: 6,
    facing: from ? (Math.atan2(at[0] - from[0], at[1] - from[1]) * 6) / Math.PI : 0,
    turned: 0,
    strength: units[id].kind === "missiles" ? 0 : flying?.size,
    isNew: !from && !turnBefore(turn).flying.has(id),
  };
}

function countersOf(turn, view) {
  const present = turns[turn].ships.filter(({ fate }) => !["not-arrived", "left-out"].includes(fate));
  const counters = [
    ...present.map((state) => shipCounter(state, turn)).sort((a, b) => a.isNamed - b.isNamed),
    ...turns[turn].seen.entries().map((entry) => flightCounter(entry, turn)),
  ];
  for (const counter of counters) {
    Object.assign(counter, { spot: pixel(counter.at, view), nudge: [0, 0], path: pathOf(turns[turn], counter.id) });
  }
  shrinkToFit(counters.filter(({ id, isNamed }) => isNamed && isShip(id)));
  return counters;
}

function drawCounter(layer, counter, scale) {
  const { id, size, nudge, drift, isWreck, isNamed } = counter;
  const marks = `${counter.classes} ${colourOf(id)} ${counter.isNew ? "after" : ""} ${id === now.chosen ? "chosen" : ""}`;
  const group = (counter.group = shape(layer, "g", { class: marks, "data-id": id }));
  if (nudge[2]) shape(group, "path", { class: "leader after", d: `M0 0L${-nudge[0]} ${-nudge[1]}` });
  if (drift) {
    const d = `M0 0V${-drift.speed * scale}m-3.5 6l3.5-6l3.5 6`;
    shape(group, "path", { class: "drift after", d, transform: `rotate(${drift.course * 30})` });
  }
  if (id === now.chosen) shape(group, "circle", { class: "ring", r: size + 6 });
  if (isWreck) {
    if (isNamed) shape(group, "circle", { class: "blast after", r: size + 3 });
    shape(group, "path", { class: `wreck ${isNamed ? "after" : ""}`, d: SHAPES.destroyed, transform: `scale(${size})` });
  }
  if (isNamed || !isWreck) {
    counter.body = shape(group, "path", { class: `body ${isWreck ? "before" : ""}`, d: SHAPES[kindOf(units[id])] });
  }
}

function drawLabel(layer, { counter, text, harm, by, box }) {
  const { id, spot, size, isNew } = counter;
  const group = (counter.label = shape(layer, "g", { class: `${colourOf(id)} ${isNew ? "after" : ""}` }));
  if (by[2] > size + 9) shape(group, "path", { class: "leader", d: `M0 0L${by[0]} ${by[1]}` });
  const label = shape(group, "text", { class: "label", "data-id": id, x: box[0] - spot[0] + 2, y: by[1] + 4 }, text);
  if (harm) shape(label, "tspan", { class: "after" }, harm);
}

// Fire at flights goes over the counters, since it is short and would be hidden under them.
function drawShots(under, over, turn, counters, view) {
  const nudges = new Map(counters.map(({ id, nudge }) => [id, nudge]));
  const end = (id, at) => moved(pixel(at, view), nudges.get(id) ?? [0, 0]);
  const isCrowded = turns[turn].volleys.length > 40;
  for (const [id, target, at, targetAt, harm] of turns[turn].volleys) {
    const isAside = now.chosen === null ? isCrowded : ![id, target].includes(now.chosen);
    const marks = `${colourOf(id)} ${harm ? "hit" : ""} ${isShip(target) ? "" : "defence"} ${isAside ? "faint" : ""}`;
    shape(isShip(target) ? under : over, "path", {
      class: `shot ${marks}`,
      d: line([end(id, at), end(target, targetAt)]),
      "stroke-width": isShip(target) ? Math.min(3.5, 0.8 + harm / 4) : 1.6,
    });
  }
}

function drawScene() {
  const { turn } = now;
  const [from, to] = [cameraAfter(turnBefore(turn)), cameraAfter(turns[turn])];
  const earlier = scene?.turn === turn - 1 ? new Map(scene.counters.map(({ id, nudge }) => [id, nudge])) : new Map();
  map.replaceChildren();
  const [grid, ground, shots, pieces, defence, names] = ["", "ground", "after", "", "after", ""].map((name) =>
    shape(map, "g", { class: name }));
  const terrain = drawTerrain(ground, turn, to.scale);
  drawOldTracks(ground, turn);
  if (turns[turn].ships[now.chosen]?.fate === "in-play") drawArcs(ground, turns[turn].ships[now.chosen]);
  drawBlasts(ground, turns[turn], to.scale);
  const counters = countersOf(turn, to);
  spreadFlights(counters);
  const { labels, hidden } = placeLabels(counters);
  drawShots(shots, defence, turn, counters, to);
  for (const counter of counters) drawCounter(pieces, counter, to.scale);
  for (const label of labels) drawLabel(names, label);
  const legs = Map.groupBy(counters.filter(({ path }) => path.length), ({ id }) =>
    `${isShip(id) ? "track" : "trail"} ${colourOf(id)} ${id === now.chosen ? "chosen" : ""}`);
  const tracks = [...legs].map(([marks, own]) => [shape(ground, "path", { class: marks }), own]);
  const hasTags = labels.some(({ counter, text }) => !text.startsWith(units[counter.id].name));
  byId("hint").textContent = hidden ? `No room for ${hidden} names. Zoom in.` : hasTags ? "Numbers are as in the list of fleets." : "";
  scene = { turn, from, to, grid, ground, terrain, counters, labels, tracks, earlier, isDrawn: false };
  moveScene();
}

function moveScene() {
  const { turn, share } = now;
  const between = (a, b) => a + (b - a) * share;
  for (const key in camera) camera[key] = between(scene.from[key], scene.to[key]);
  const isFresh = !scene.isDrawn;
  scene.isDrawn = true;
  if (isFresh || now.view === "follow") drawGrid(scene.grid);
  map.classList.toggle("moving", share < 1);
  scene.ground.setAttribute("transform", `translate(${pixel([0, 0])}) scale(${camera.scale} ${-camera.scale})`);
  scene.terrain.forEach((piece, number) => {
    const at = partOf([turnBefore(turn).terrain[number], turns[turn].terrain[number]], share).at(-1);
    piece.setAttribute("transform", `translate(${at})`);
  });
  for (const [track, own] of scene.tracks) track.setAttribute("d", own.map(({ path }) => line(partOf(path, share))).join(""));
  for (const { id, at, path, nudge, group, label, body, facing, turned, size } of scene.counters) {
    const place = share < 1 && path.length ? partOf(path, share).at(-1) : at;
    const aside = [0, 1].map((axis) => between(scene.earlier.get(id)?.[axis] ?? 0, nudge[axis]));
    const transform = `translate(${moved(pixel(place), aside)})`;
    group.setAttribute("transform", transform);
    label?.setAttribute("transform", transform);
    if (isFresh || turned) body?.setAttribute("transform", `rotate(${(facing - turned * (1 - share)) * 30}) scale(${size})`);
  }
}

// The unit whose name or counter is at a pixel. Of several on one spot, each click takes the next.
function unitAt([x, y]) {
  const isDone = now.share === 1;
  const named = scene.labels.find(({ box: [left, top, width, height] }) =>
    x >= left && x <= left + width && y >= top && y <= top + height);
  if (named && isDone) return named.counter.id;
  const near = scene.counters.map(({ id, group, isNamed }) => {
    const { e: left, f: top } = group.transform.baseVal.getItem(0).matrix;
    return { id, gap: Math.hypot(left - x, top - y) + (isNamed ? 0 : 3) };
  }).filter(({ gap }) => gap <= FINGER).sort((a, b) => a.gap - b.gap);
  const ids = near.filter(({ gap }) => gap < near[0].gap + 0.5).map(({ id }) => id);
  return ids[(ids.indexOf(now.chosen) + 1) % ids.length] ?? null;
}
