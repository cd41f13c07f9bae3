// What part of the table is in view.

const camera = { x: 0, y: 0, scale: 1 };
// Kept here, since asking the page for it while drawing makes the browser lay everything out again.
const size = { width: 1, height: 1 };

function measureMap() {
  Object.assign(size, { width: Math.max(40, map.clientWidth), height: Math.max(80, map.clientHeight) });
}

function pixel([x, y], from = camera) {
  return [size.width / 2 + (x - from.x) * from.scale, size.height / 2 + (from.y - y) * from.scale];
}

function placeAt([left, top]) {
  return [camera.x + (left - size.width / 2) / camera.scale, camera.y + (size.height / 2 - top) / camera.scale];
}

function cameraOn([west, south, east, north]) {
  const scale = Math.min(size.width / (east - west), (size.height - 60) / (north - south));
  return { x: (west + east) / 2, y: (south + north) / 2 + 10 / scale, scale };
}

function boundsOfTurn({ ships, events, seen }) {
  const places = [...ships.filter(({ fate }) => fate === "in-play"), ...events].map(({ at }) => at);
  places.push(...seen.values());
  if (!places.length) return replay.bounds;
  const edge = (pick, axis) => places.reduce((most, at) => pick(most, at[axis]), places[0][axis]);
  return [edge(Math.min, 0) - 7, edge(Math.min, 1) - 5, edge(Math.max, 0) + 7, edge(Math.max, 1) + 5];
}

// Where the camera stands once a turn's movement is made.
function cameraAfter(turn) {
  if (now.view === "free") return { ...camera };
  return cameraOn(now.view === "whole" ? replay.bounds : boundsOfTurn(turn));
}

// Zoom by `factor`, and bring what lay under one pixel to lie under another.
function moveCamera(from, to, factor) {
  const [x, y] = placeAt(from);
  camera.scale = Math.max(cameraOn(replay.bounds).scale / 4, Math.min(200, camera.scale * factor));
  const [nowX, nowY] = placeAt(to);
  Object.assign(camera, { x: camera.x + x - nowX, y: camera.y + y - nowY });
  now.view = "free";
}
