// What lies under the counters. But for the grid, it is drawn in the table's own units.

const MOST_TRACKED = 600; // moves, beyond which only the latest turns' tracks are drawn
const line = (places) => `M${places.join("L")}`;

// The part of a path that has been travelled. A ship's two legs are equally long.
function partOf(path, share) {
  if (path.length < 2) return path;
  const legs = share * (path.length - 1);
  const whole = Math.min(Math.floor(legs), path.length - 2);
  const along = (axis) => path[whole][axis] + (path[whole + 1][axis] - path[whole][axis]) * (legs - whole);
  return [...path.slice(0, whole + 1), [along(0), along(1)]];
}

function drawGrid(layer) {
  const [[west, north], [east, south]] = [placeAt([0, 0]), placeAt([size.width, size.height])];
  const step = 3 * 2 ** Math.max(0, Math.ceil(Math.log2(20 / camera.scale)));
  layer.replaceChildren();
  for (let at = Math.ceil(west / step) * step; at < east; at += step) {
    const [x] = pixel([at, 0]);
    shape(layer, "path", { class: "grid", d: `M${x} 0v${size.height}` });
    if (x < size.width - 30) shape(layer, "text", { class: "scale", x: x + 3, y: 12 }, at);
  }
  for (let at = Math.ceil(south / step) * step; at < north; at += step) {
    const [, y] = pixel([0, at]);
    shape(layer, "path", { class: "grid", d: `M0 ${y}h${size.width}` });
    if (y > 30) shape(layer, "text", { class: "scale", x: 4, y: y - 3 }, at);
  }
}

function drawMine(layer, { at: [x, y], side, reach }, className, scale) {
  const mine = shape(layer, "g", { class: `mine ${replay.colours[side]} ${className}`, transform: `translate(${x} ${y})` });
  shape(mine, "circle", { r: reach });
  shape(mine, "path", { d: SHAPES.mine, transform: `scale(${5 / scale})` });
}

// Gives the pieces of terrain, which may move.
function drawTerrain(layer, turn, scale) {
  if (replay.table) shape(layer, "rect", { class: "table", ...replay.table });
  const pieces = replay.terrain.map(({ kind, radius }) => shape(layer, "circle", { class: kind, r: radius }));
  for (const mine of turns[turn].mines) drawMine(layer, mine, "after", scale);
  for (const mine of turn ? turnBefore(turn).mines : []) drawMine(layer, mine, "before", scale);
  return pieces;
}

function drawOldTracks(layer, turn) {
  const first = turn - Math.floor(MOST_TRACKED / replay.ships.length);
  const tracks = { blue: "", red: "", chosen: "" };
  turns.slice(0, turn).forEach((each, number) => {
    for (const id of each.moves.keys().filter(isShip)) {
      if (id === now.chosen) tracks.chosen += line(pathOf(each, id));
      else if (number >= first) tracks[colourOf(id)] += line(pathOf(each, id));
    }
  });
  for (const [kind, d] of Object.entries(tracks).filter(([, d]) => d)) {
    shape(layer, "path", { class: `track ${kind} ${kind === "chosen" ? colourOf(now.chosen) : ""}`, d });
  }
}

// One wedge for each arc and reach, so that the shade deepens where more kinds of weapon bear.
function drawArcs(layer, state) {
  const [[x, y], width] = [state.at, (2 * Math.PI) / replay.arcs.length];
  const wedges = new Set();
  units[state.id].systems.forEach(({ reach, arcs }, number) => {
    if (!reach || state.lost.includes(number) || state.spent.includes(number)) return;
    const rim = (angle) => [x + reach * Math.sin(angle), y + reach * Math.cos(angle)];
    for (const arc of arcs) {
      const middle = (state.facing * Math.PI) / 6 + replay.arcs.indexOf(arc) * (state.inverted ? -width : width);
      wedges.add(`M${x} ${y}L${rim(middle - width / 2)}A${reach} ${reach} 0 0 0 ${rim(middle + width / 2)}Z`);
    }
  });
  for (const d of wedges) shape(layer, "path", { class: `arc after ${colourOf(state.id)}`, d });
}

// Blasts and strips at their true size. An explosion with no radius gets a small one.
function drawBlasts(layer, { events }, scale) {
  for (const { type, at, mine_at, target_at, radius, length } of events) {
    if (length) {
      const angle = (Math.atan2(target_at[1] - at[1], target_at[0] - at[0]) * 180) / Math.PI;
      const transform = `translate(${at}) rotate(${angle})`;
      shape(layer, "rect", { class: "blast after", y: -radius, width: length, height: 2 * radius, transform });
    } else if (["bursts", "reacts", "sets-off"].includes(type)) {
      const [cx, cy] = mine_at ?? target_at ?? at;
      shape(layer, "circle", { class: "blast after", cx, cy, r: radius || 12 / scale });
    }
  }
}
