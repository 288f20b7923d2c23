// The table: the other seats across the top, what all share in the middle, and the viewer's seat nearest. The hand has a
// place of its own below, which never scrolls away.

import { boards } from "./boards.js";
import { byId, fill, make, nameOf, spoken, titled, worded } from "./dom.js";
import { gliding } from "./motion.js";
import { isOwnHand, lastTrick, zone } from "./zones.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Acts} Acts */

// The width of a card in pixels, and whether seats may lie side by side with idle rows overlapped.
const FITS = [112, 100, 90, 80, 72, 64, 56, 50, 44].flatMap((unit) => [{ unit, isTight: false }, { unit, isTight: true }]);
const MOST_EMPTY = 8; // of one name, for each to be drawn while it is empty
const HAND = { widest: 116, narrowest: 58, ofTheHeight: 0.22 };

let fitted = 0;

/** `prompt` is drawn between, since it goes by what is in sight, and takes room from the table.
 * @type {(scene: Scene, acts: Acts, prompt: () => void) => void} */
export function showTable(scene, acts, prompt) {
  const near = scene.view.seat || Math.max(scene.seats.indexOf("human"), 0) + 1;
  const count = scene.seats.length;
  const others = Array.from({ length: count - 1 }, (_, step) => ((near + step) % count) + 1);
  const hand = scene.view.zones.find((each) => isOwnHand(each, scene));
  const { drawn, placed } = boards(scene, acts, [...others, null, near]);
  const partsOf = (/** @type {number | null} */ number) => parts(scene, acts, (each) => each.seat === number && each !== hand && !placed.has(each));
  const seat = (/** @type {number} */ number, /** @type {string} */ place) => {
    const own = partsOf(number);
    const element = own.length > 0 && make(`section.seat.${place}`, { ariaLabel: `Player ${number}` }, make("h3", nameOf(number)), own);
    if (element) element.classList.toggle("absent", [...scene.view.out, ...scene.view.sitting_out].includes(number));
    return element;
  };
  gliding(byId("play"), () => {
    const far = others.map((each) => seat(each, "far")).filter(Boolean);
    const middle = [drawn, partsOf(null), lastTrick(scene, acts)].flat().filter(Boolean);
    fill(byId("table"), far.length > 0 && make(".others", far), make("section.middle", { ariaLabel: "Shared" }, middle), seat(near, "near"));
    fill(byId("hand"), hand && zone(hand, scene, acts));
  });
  arrange(prompt);
}

/** Also after the window or the prompt has changed its size. @param {() => void} prompt */
export function arrange(prompt) {
  const table = byId("table");
  for (let pass = 0, height = -1; pass < 3 && height !== table.clientHeight; pass++) {
    fitHand();
    fit(table);
    if (!pass) (table.querySelector(".card.offered") ?? table.querySelector(".zone.offered"))?.scrollIntoView({ block: "nearest", inline: "nearest" });
    height = table.clientHeight;
    prompt();
  }
  fitHand();
}

/** Hides the table between two people who share the screen. @type {(player: number, onReady: () => void) => void} */
export function showCurtain(player, onReady) {
  const ready = make("button.primary", { onclick: onReady }, `I am ${nameOf(player)}`);
  fill(byId("table"), make(".curtain", make("h2", `Pass to ${nameOf(player)}`), make("p", "Everyone else, look away."), ready));
  ready.focus();
}

/** Picks the roomiest fit that has the whole table in view. It grows only by two sizes, so as not to flutter. @param {HTMLElement} table */
function fit(table) {
  const holds = (/** @type {number} */ index) => {
    table.style.setProperty("--unit", `${FITS[index].unit}px`);
    table.classList.toggle("tight", FITS[index].isTight);
    return table.scrollHeight <= table.clientHeight && table.scrollWidth <= table.clientWidth;
  };
  if (fitted >= 4 && holds(fitted - 4)) fitted = 0;
  while (!holds(fitted) && fitted < FITS.length - 1) fitted++;
}

/** As large as it can be in one row or two. Ordinary playing cards need only their corners to show. */
function fitHand() {
  const pieces = byId("hand").querySelector(".pieces");
  const count = pieces?.children.length;
  if (!count) return;
  const [room, showing] = [byId("hand").clientWidth - 16, pieces.querySelector(".pips") ? 0.4 : 1.05];
  const tallest = Math.min(HAND.widest, (Math.min(innerHeight, 1.4 * innerWidth) * HAND.ofTheHeight) / 1.4, showing < 1 ? 84 : Infinity);
  const width = (/** @type {number} */ rows) => Math.min(rows > 1 ? tallest * 0.62 : tallest, room / (1 + showing * (Math.ceil(count / rows) - 1)));
  const rows = width(1) < HAND.narrowest - 8 ? 2 : 1;
  const card = Math.max(width(rows), HAND.narrowest - 8);
  const across = Math.ceil(count / rows);
  pieces.style.setProperty("--card", `${card}px`);
  pieces.style.gridTemplateColumns = `${`${Math.min(card * showing, (room - card) / Math.max(1, across - 1))}px `.repeat(across - 1)}${card}px`;
}

/** Numbered zones, such as columns, keep to a line of their own.
 * @type {(scene: Scene, acts: Acts, isWanted: (part: import("./types.js").Part) => boolean) => HTMLElement[]} */
function parts(scene, acts, isWanted) {
  const zones = scene.view.zones.filter(isWanted);
  const namesakes = Map.groupBy(zones, (each) => each.name);
  const shown = zones.filter((each) => each.size || (scene.choosing && each.choices) || (namesakes.get(each.name)?.length ?? 0) <= MOST_EMPTY);
  const lines = Map.groupBy(shown, ({ name, key }) => (typeof key === "number" ? name : ""));
  const tracks = scene.view.tracks.filter((each) => each.key !== null && isWanted(each));
  return [
    ...(tracks.length ? [make("dl.tracks", tracks.map((each) => make("div", make("dt", titled(each)), make("dd", worded(spoken(each.value))))))] : []),
    ...[...lines].map(([name, group]) => make(name ? ".zones.numbered" : ".zones", group.map((each) => zone(each, scene, acts)))),
  ];
}
