// Finding room, in pixels, for flights and names, so that none covers another.

const CELL = 2;
const LINE = 14;
const NEAR = 46; // how far a whole name may lie from its counter
const FAR = 140; // and anything else
const CLEAR = 12; // left between a ship and a flight, so that fire between them shows
const MOST_WITH_HARM = 40; // labels, beyond which they leave out the boxes lost
const ruler = new OffscreenCanvas(1, 1).getContext("2d");
const widths = new Map();
const SPOTS = [];
for (let x = -FAR; x <= FAR; x += 7) for (let y = -FAR; y <= FAR; y += 7) SPOTS.push([x, y, Math.hypot(x, y)]);
SPOTS.sort((a, b) => a[2] - b[2] || Math.abs(a[1]) - Math.abs(b[1]) || b[0] - a[0]);

function widthOf(text) {
  if (!widths.has(text)) widths.set(text, ruler.measureText(text).width + 5);
  return widths.get(text);
}

// Boxes are [left, top, width, height]. What is off the map has no room.
class Room {
  columns = Math.ceil(size.width / CELL);
  rows = Math.ceil(size.height / CELL);
  taken = new Uint8Array(this.columns * this.rows);

  #cells([left, top, width, height]) {
    return [left, top, left + width, top + height].map((edge) => Math.floor(edge / CELL));
  }

  take(box) {
    const [left, top, right, bottom] = this.#cells(box);
    const [from, to] = [Math.max(0, left), Math.min(this.columns, right + 1)];
    for (let row = Math.max(0, top); row <= Math.min(bottom, this.rows - 1) && from < to; row++) {
      this.taken.fill(1, row * this.columns + from, row * this.columns + to);
    }
  }

  isFree(box) {
    const [left, top, right, bottom] = this.#cells(box);
    if (left < 0 || top < 0 || right >= this.columns || bottom >= this.rows) return false;
    for (let row = top; row <= bottom; row++) {
      for (let at = left; at <= right; at++) if (this.taken[row * this.columns + at]) return false;
    }
    return true;
  }

  // Takes the nearest free box that `boxAt` gives, and returns its spot.
  find(boxAt, furthest) {
    for (const spot of SPOTS) {
      if (spot[2] > furthest) return null;
      if (this.isFree(boxAt(spot))) return this.take(boxAt(spot)), spot;
    }
    return null;
  }
}

const square = ([x, y], half) => [x - half, y - half, 2 * half, 2 * half];
const moved = ([x, y], [right, down]) => [x + right, y + down];
// In a great crowd there is no room to find, and a long search would make the replay stutter.
const reachFor = (crowd) => (crowd.length > 150 ? 22 : FAR);
const isInView = ([x, y]) => x >= 0 && y >= 0 && x <= size.width && y <= size.height;

function roomAround(counters, margin) {
  const room = new Room();
  room.take([size.width - 270, 16, 270, 40]); // the buttons
  for (const counter of counters) room.take(square(counter.spot, counter.size + margin));
  return room;
}

// Crowded ships all shrink alike, so that most are clear of their nearest neighbours.
function shrinkToFit(ships) {
  const gaps = ships.map((ship) => {
    let least = Infinity;
    for (const other of ships) {
      if (other !== ship) least = Math.min(least, (ship.spot[0] - other.spot[0]) ** 2 + (ship.spot[1] - other.spot[1]) ** 2);
    }
    return Math.sqrt(least) / (1.5 * ship.size);
  }).sort((a, b) => a - b);
  const share = Math.max(ships.length > 12 ? 0.4 : 0.75, Math.min(1, gaps[gaps.length >> 1]));
  for (const ship of ships) ship.size *= share;
}

// A ship stays where it is. A flight steps aside by its `nudge`.
function spreadFlights(counters) {
  const room = roomAround(counters.filter(({ id }) => isShip(id)), CLEAR);
  const flights = counters.filter(({ id, spot }) => !isShip(id) && isInView(spot));
  for (const flight of flights) {
    flight.nudge = room.find((by) => square(moved(flight.spot, by), flight.size + 2), reachFor(flights)) ?? [0, 0];
    flight.spot = moved(flight.spot, flight.nudge);
  }
}

// A label's box lies beyond its spot, as seen from the counter.
function labelBox({ spot: [x, y] }, width, [right, down]) {
  return [x + right - (right < 0 ? width : right ? 0 : width / 2), y + down - LINE / 2, width, LINE];
}

function tryLabels(counters, named, textOf, furthest, mustAllFit) {
  const [room, labels] = [roomAround(counters, 0), []];
  for (const counter of named) {
    const [text, harm] = [textOf(counter), counter.harm && named.length <= MOST_WITH_HARM ? ` −${counter.harm}` : ""];
    const width = widthOf(text + harm);
    const by = room.find((spot) => labelBox(counter, width, spot), counter.id === now.chosen ? FAR : furthest);
    if (by) labels.push({ counter, text, harm, by, box: labelBox(counter, width, by) });
    else if (mustAllFit) return null;
  }
  return labels;
}

// Whole names if they all fit nearby, then tags for flights, then tags for all.
function placeLabels(counters) {
  ruler.font = `11px ${getComputedStyle(map).fontFamily}`;
  const named = counters.filter(({ isNamed, spot }) => isNamed && isInView(spot));
  named.sort((a, b) => (b.id === now.chosen) - (a.id === now.chosen));
  const nameIf = (isWhole) => ({ id, strength }) =>
    (isWhole(id) || id === now.chosen ? units[id].name : tags.get(id)) + (strength ? ` ×${strength}` : "");
  const labels =
    tryLabels(counters, named, nameIf(() => true), NEAR, true) ??
    tryLabels(counters, named, nameIf(isShip), NEAR, true) ??
    tryLabels(counters, named, nameIf(() => false), reachFor(named), false);
  return { labels, hidden: named.length - labels.length };
}
