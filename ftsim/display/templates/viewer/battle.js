// The battle, the moment that is shown, and two helpers. Names are only ever set as text.

const byId = (id) => document.getElementById(id);
const replay = JSON.parse(byId("replay").textContent);
const { turns } = replay;
const units = [...replay.ships, ...replay.flights];
const lastTurn = turns.length - 1;
const map = byId("map");
// `share` is how much of the turn's movement has been made. Fire shows once it is all made.
const now = { turn: 0, share: 1, chosen: null, view: replay.ships.length > 4 ? "follow" : "whole" };

const isShip = (id) => id < replay.ships.length;
const colourOf = (id) => replay.colours[units[id].side];
const turnBefore = (turn) => turns[Math.max(0, turn - 1)];
const kindOf = (unit) => (unit.blast_radius ? "blasts" : unit.kind);
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

// A tag stands for a name where there is no room for one. Flights are numbered as they first fly.
const tags = new Map(replay.ships.map(({ id }) => [id, `${id + 1}`]));
const tagged = {};
for (const turn of turns) {
  turn.volleys ??= [];
  turn.moves = Map.groupBy(turn.events.filter((event) => event.from), (event) => event.id);
  turn.flying = new Map(turn.flights.map((flight) => [flight.id, flight]));
  // Where each flight ended the turn, or else where it struck, landed or fell.
  turn.seen = new Map();
  const sightings = [
    ...turn.events.map(({ id, at }) => [id, at]),
    ...turn.volleys.flatMap(([id, target, at, targetAt]) => [[id, at], [target, targetAt]]),
    ...turn.flights.map(({ id, at }) => [id, at]),
  ];
  for (const [id, at] of sightings.filter(([id]) => !isShip(id))) {
    turn.seen.set(id, at);
    const letter = kindOf(units[id])[0].toUpperCase();
    if (!tags.has(id)) tags.set(id, letter + (tagged[letter] = (tagged[letter] ?? 0) + 1));
  }
}

// From where a unit began the turn, through each place that it moved to.
function pathOf(turn, id) {
  const moves = turn.moves.get(id) ?? [];
  return moves.flatMap(({ from, via, at }, number) => [!number && from, via, at].filter(Boolean));
}

function add(parent, tag, className, text) {
  const made = Object.assign(document.createElement(tag), { className, textContent: text ?? "" });
  return parent.appendChild(made);
}

function shape(parent, tag, attributes, text) {
  const made = document.createElementNS(map.namespaceURI, tag);
  for (const name in attributes) made.setAttribute(name, attributes[name]);
  if (text !== undefined) made.textContent = text;
  return parent.appendChild(made);
}
