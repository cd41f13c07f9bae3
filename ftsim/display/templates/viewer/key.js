// The key, which lists only what this battle has.

function drawKey() {
  const entry = (text, className, tag, attributes) => {
    const item = add(byId("key"), "span", "");
    shape(shape(shape(item, "svg", { viewBox: "-11 -8 22 16" }), "g", { class: className }), tag, attributes);
    item.append(text);
  };
  const sign = (text, outline, className = "") =>
    entry(text, className, "path", { class: outline === "destroyed" ? "wreck" : "body", d: SHAPES[outline], transform: "scale(6)" });
  const stroke = (text, className, d = "M-10 0H10") => entry(text, "", "path", { class: className, d, "stroke-width": 1.6 });
  const disc = (text, className) => entry(text, "", "circle", { class: className, r: 7 });
  const words = { warship: "warship", missiles: "missile", salvos: "salvo", blasts: "blast marker" };
  const any = (test) => turns.some(test);
  for (const side of replay.sides) entry(side, replay.colours[side], "circle", { class: "body", r: 5 });
  for (const kind of new Set(tags.keys().map((id) => kindOf(units[id])))) sign(words[kind] ?? kind, kind);
  sign("lost", "destroyed");
  sign("left play", "warship", "gone");
  stroke("fire that hurt", "shot hit");
  stroke("no harm", "shot");
  if (any(({ volleys }) => volleys.some(([, target]) => !isShip(target)))) stroke("fire at flights", "shot defence hit");
  if (replay.is_vector) stroke("drift", "drift", "M-10 0H10m-5-3l5 3l-5 3");
  for (const kind of new Set(replay.terrain.map(({ kind }) => kind))) disc(kind, kind);
  if (any(({ mines }) => mines.length)) entry("mine", "mine", "path", { d: SHAPES.mine, transform: "scale(5)" });
  if (any(({ events }) => events.some(({ type }) => ["bursts", "reacts", "sets-off"].includes(type)))) disc("blast", "blast");
  add(add(byId("key"), "span", ""), "b", "", "−3").after("boxes lost this turn");
}
