// Buttons, keys, fingers and the address.

const MOVE_TIME = 800;
const FIRE_TIME = 1100;
const SLIP = 6; // pixels that a finger may move in a tap
const PAN = 60;
const isCalm = matchMedia("(prefers-reduced-motion: reduce)");
let [animation, isPlaying] = [0, false];

function show(changes) {
  const isNewChoice = "chosen" in changes && changes.chosen !== now.chosen;
  Object.assign(now, changes);
  drawScene();
  if (isNewChoice) showStory();
  showCards();
  showLog();
  showStrengths();
  byId("slider").value = now.turn;
  byId("turn").value = titleOf(now.turn) + (now.turn ? ` of ${lastTurn}` : "");
  showView();
  history.replaceState(null, "", `#turn=${now.turn}&ship=${now.chosen ?? ""}&view=${now.view}`);
}

function showView() {
  for (const view of ["whole", "follow"]) byId(view).setAttribute("aria-pressed", now.view === view);
}

function setPlaying(playing) {
  cancelAnimationFrame(animation);
  isPlaying = playing;
  byId("play").textContent = playing ? "Pause" : "Play";
}

function goTo(turn, changes) {
  setPlaying(false);
  show({ turn: Math.max(0, Math.min(lastTurn, turn)), share: 1, ...changes });
}

// Plays the next turn's movement. A turn with no fire runs straight on into the one after.
function advance(playing) {
  if (now.turn === lastTurn) return goTo(lastTurn);
  const time = isCalm.matches ? 0 : playing ? MOVE_TIME : MOVE_TIME / 2;
  setPlaying(playing);
  show({ turn: now.turn + 1, share: time ? 0 : 1 });
  const [began, pause] = [performance.now(), turns[now.turn].volleys.length || !time ? FIRE_TIME : 0];
  const step = () => {
    const elapsed = performance.now() - began;
    if (now.share < 1) {
      now.share = Math.min(1, elapsed / time);
      moveScene();
    }
    if (playing && elapsed >= time + pause) advance(true);
    else if (playing || now.share < 1) animation = requestAnimationFrame(step);
  };
  animation = requestAnimationFrame(step);
}

function playOrPause() {
  if (isPlaying) return goTo(now.turn);
  if (now.turn === lastTurn) now.turn = 0;
  advance(true);
}

// However many events come in a frame, the map is drawn once.
let isDrawDue = false;
function steer(from, to, factor) {
  moveCamera(from, to, factor);
  Object.assign(scene, { from: { ...camera }, to: { ...camera } });
  showView();
  if (!isDrawDue) requestAnimationFrame(() => ((isDrawDue = false), drawScene()));
  isDrawDue = true;
}

const middle = () => [size.width / 2, size.height / 2];
const zoom = (factor) => () => steer(middle(), middle(), factor);
const pan = (right, down) => () => steer(moved(middle(), [right, down]), middle(), 1);
const KEYS = {
  ArrowLeft: () => goTo(now.turn - 1),
  ArrowRight: () => advance(false),
  Home: () => goTo(0),
  End: () => goTo(lastTurn),
  " ": playOrPause,
  Escape: () => show({ chosen: null }),
  w: () => show({ view: "whole" }),
  f: () => show({ view: "follow" }),
  "+": zoom(1.5),
  "=": zoom(1.5),
  "-": zoom(1 / 1.5),
};
const SHIFTED = { ArrowLeft: pan(-PAN, 0), ArrowRight: pan(PAN, 0), ArrowUp: pan(0, -PAN), ArrowDown: pan(0, PAN) };
addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const action = (event.shiftKey && SHIFTED[key]) || KEYS[key];
  const isForControl = key === " " && event.target.closest?.("button, summary");
  if (!action || isForControl || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
});

function goToMarked({ target }) {
  const mark = target.closest("[data-turn]");
  if (mark) goTo(Number(mark.dataset.turn));
}

function chooseCard({ target }) {
  const id = Number(target.closest("[data-id]")?.dataset.id ?? NaN);
  if (id >= 0) show({ chosen: id === now.chosen ? null : id });
}

const CLICKS = {
  back: KEYS.ArrowLeft, next: KEYS.ArrowRight, play: playOrPause, whole: KEYS.w, follow: KEYS.f,
  closer: KEYS["+"], further: KEYS["-"], fleets: chooseCard, story: goToMarked, strip: goToMarked,
};
for (const [id, action] of Object.entries(CLICKS)) byId(id).addEventListener("click", action);
byId("slider").addEventListener("input", (event) => goTo(Number(event.target.value)));

// One finger drags, two pinch, and one that stays put chooses.
const fingers = new Map();
let tapped = null;
const spotOf = ({ clientX, clientY }) => {
  const { left, top } = map.getBoundingClientRect();
  return [clientX - left, clientY - top];
};
const apart = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);
function grip() {
  const [first, second = first] = fingers.values();
  return { centre: [0, 1].map((axis) => (first[axis] + second[axis]) / 2), span: apart(first, second) || 1 };
}
map.addEventListener("pointerdown", (event) => {
  fingers.set(event.pointerId, spotOf(event));
  tapped = fingers.size === 1 ? spotOf(event) : null;
  map.setPointerCapture(event.pointerId);
});
map.addEventListener("pointermove", (event) => {
  if (!fingers.has(event.pointerId) || (tapped && apart(tapped, spotOf(event)) < SLIP)) return;
  const before = grip();
  fingers.set(event.pointerId, spotOf(event));
  tapped = null;
  steer(before.centre, grip().centre, grip().span / before.span);
});
map.addEventListener("pointerup", () => {
  if (!tapped) return;
  show({ chosen: unitAt(tapped) });
  // On a narrow page the list is below the map, and scrolling to it would take the map away.
  const [fleets, card] = [byId("fleets"), cards.get(now.chosen)?.card];
  if (card && fleets.scrollHeight > fleets.clientHeight) card.scrollIntoView({ block: "nearest" });
});
map.addEventListener("lostpointercapture", (event) => fingers.delete(event.pointerId));
map.addEventListener("wheel", (event) => {
  event.preventDefault();
  steer(spotOf(event), spotOf(event), Math.exp(-event.deltaY / 500));
});

// An address such as battle.html#turn=4&ship=2&view=follow opens at that moment.
function readAddress() {
  const asked = new URLSearchParams(location.hash.slice(1));
  const chosen = parseInt(asked.get("ship"));
  const view = ["whole", "follow"].includes(asked.get("view")) ? asked.get("view") : now.view;
  goTo(parseInt(asked.get("turn")) || 0, { chosen: tags.has(chosen) ? chosen : null, view });
}
addEventListener("hashchange", readAddress);

drawKey();
makeCards();
drawStrip();
measureMap();
readAddress();
new ResizeObserver(() => (measureMap(), drawScene())).observe(map);
