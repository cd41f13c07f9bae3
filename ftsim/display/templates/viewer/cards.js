// The list of fleets. Cards are kept and refilled, so that the focus stays where it is.

const MOST_BOXES = 400;
const MOST_IN_FULL = 24;
const cards = new Map();

function makeCards() {
  for (const side of replay.sides) {
    const fleet = add(byId("fleets"), "section", replay.colours[side]);
    add(add(fleet, "h2", "", side), "small", "", replay.doctrines[side]);
    for (const id of tags.keys().filter((id) => units[id].side === side)) {
      const card = add(fleet, "button", "card");
      card.dataset.id = id;
      cards.set(id, { card, shown: null });
    }
  }
}

// Boxes are struck from the left. Those struck this turn stand out.
function addBoxes(card, className, boxes, struck, struckBefore, name) {
  const row = add(card, "span", `row ${className}`);
  for (let box = 0; box < boxes; box++) add(row, "i", box >= struck ? "" : box >= struckBefore ? "struck fresh" : "struck");
  if (name) add(row, "small", "", name);
}

function addBar(card, className, share, text) {
  const row = add(card, "span", `bar ${className}`);
  add(row, "i", "").style.setProperty("--share", `${100 * share}%`);
  if (text) add(row, "small", "", text);
}

function addRecord(card, ship, state, was) {
  ship.plates.forEach(({ boxes, layer, arcs }, at) => {
    const name = arcs.length < replay.arcs.length ? arcs.join(", ") : `layer ${layer}`;
    addBoxes(card, "armour", boxes, boxes - state.plates[at], boxes - was.plates[at], name);
  });
  if (ship.armour && !ship.plates.length) addBoxes(card, "armour", ship.armour, ship.armour - state.armour, ship.armour - was.armour);
  let above = 0;
  for (const boxes of ship.rows) {
    addBoxes(card, "hull", boxes, state.damage - above, was.damage - above);
    above += boxes;
  }
  ship.gauges.forEach(({ name, most, system, is_order }, at) => {
    const [value, of] = [state.gauges[at], system ? ` (${system})` : ""];
    if (!is_order) addBar(card, "gauge", value / (most || 1), `${name} ${value} of ${most}${of}`);
    else if (value) add(card, "small", "order", `${name} ${value}${of}`);
  });
}

function addSystems(card, ship, state, isChosen) {
  const conditions = ship.systems.map(({ name }, number) => {
    const condition = ["lost", "halved", "spent"].find((key) => state[key].includes(number)) ?? "";
    return { name: condition === "halved" ? `half ${name}` : name, condition };
  }).filter(({ condition }) => isChosen || ["lost", "halved"].includes(condition));
  const list = conditions.length && add(card, "span", "systems");
  for (const alike of Map.groupBy(conditions, ({ name, condition }) => `${condition} ${name}`).values()) {
    const [{ name, condition }] = alike;
    add(list, "span", `system ${condition}`, alike.length > 1 ? `${alike.length} × ${name}` : name);
  }
}

function addTitle(card, id, status) {
  const title = add(card, "span", "title");
  add(title, "b", "tag", tags.get(id));
  add(title, "span", "name", units[id].name);
  add(title, "span", "status", status);
}

function fillShipCard(card, ship, state, was, isChosen) {
  const [hull, inPlay] = [sum(ship.rows), state.fate === "in-play"];
  addTitle(card, ship.id, inPlay ? `${hull - state.damage} / ${hull}` : state.fate.replaceAll("-", " "));
  if (isChosen) {
    add(card, "span", "facts", `${ship.design}, mass ${ship.mass}, ${ship.points} points. Course ` +
      `${+state.course.toFixed(1) || 12}, ${replay.is_vector ? `facing ${state.facing}, ` : ""}` +
      `${state.inverted ? "inverted, " : ""}speed ${state.speed}, thrust ${state.thrust}. Repair parties: ${state.parties}.`);
  }
  const isInFull = isChosen || (replay.ships.length <= MOST_IN_FULL && (inPlay || was.fate === "in-play"));
  if (isInFull && hull + ship.armour <= MOST_BOXES) addRecord(card, ship, state, was);
  else if (inPlay) addBar(card, "", 1 - state.damage / hull);
  if (isChosen || inPlay) addSystems(card, ship, state, isChosen);
}

function showCards() {
  const [turn, before] = [turns[now.turn], turnBefore(now.turn)];
  for (const [id, entry] of cards) {
    const { card } = entry;
    const [isChosen, state, was] = [id === now.chosen, turn.ships[id], before.ships[id]];
    const flying = turn.flying.get(id);
    card.hidden = !(state || turn.seen.has(id) || isChosen || card === document.activeElement);
    const isBrief = state && !isChosen && replay.ships.length > MOST_IN_FULL;
    const shown = isBrief ? `${state.fate} ${state.damage} ${state.lost} ${state.halved}` : `${now.turn} ${isChosen}`;
    if (card.hidden || shown === entry.shown) continue;
    entry.shown = shown;
    card.className = `card ${isChosen ? "chosen" : ""} ${flying || state?.fate === "in-play" ? "" : "gone"}`;
    card.setAttribute("aria-pressed", isChosen);
    card.replaceChildren();
    if (state) fillShipCard(card, units[id], state, was, isChosen);
    else addTitle(card, id, flying ? `×${flying.size}` : "not flying");
  }
}
