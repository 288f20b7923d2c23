// The table: the other seats across the top, what all share in the middle, and the viewer's seat nearest.

import { byId, figure, fill, make, spoken, titled, worded } from "./dom.js";
import { gliding } from "./motion.js";
import { isOwnHand, zone } from "./zones.js";

// The size of the cards, and whether rows with nothing going on in them overlap.
const FITS = [1.3, 1.15, 1, 0.9, 0.8, 0.72].flatMap((scale) => (scale > 1 ? [[scale, false]] : [[scale, false], [scale, true]]));
const NARROW = "(max-width: 820px)"; // as in the style sheets: such a page scrolls
const NARROW_FIT = 3;

let fitted = 0;

export function showTable(scene, acts) {
  const near = scene.view.seat || Math.max(scene.seats.indexOf("human"), 0) + 1;
  const count = scene.seats.length;
  const others = Array.from({ length: count - 1 }, (_, step) => ((near + step) % count) + 1);
  const { tracks, zones } = partsOf(null, scene, acts);
  const table = byId("table");
  gliding(table, () =>
    fill(
      table,
      count > 1 && make(".others", others.map((each) => seat(each, scene, acts, "far"))),
      make("section.middle", { ariaLabel: "Shared" }, tracks, zones),
      (count > 1 || [...scene.view.zones, ...scene.view.tracks].some((each) => each.seat)) && seat(near, scene, acts, "near"),
    ),
  );
  fit(table);
  if (scene.choosing && matchMedia(NARROW).matches) bringIntoReach(table.querySelector(".offered") ?? table.querySelector(".own"));
}

/** On a phone the page scrolls, and the choices cover its foot. */
function bringIntoReach(element) {
  const { top, bottom } = element?.getBoundingClientRect() ?? {};
  const floor = innerHeight - byId("prompt").offsetHeight;
  if (top < 0 || bottom > floor) scrollBy(0, bottom - floor + 24);
}

/** Hides the table between two people who share the screen. */
export function showCurtain(player, onReady) {
  const ready = make("button.primary", { onclick: onReady }, `I am Player ${player}`);
  fill(byId("table"), make(".curtain", make("h2", `Pass to Player ${player}`), make("p", "Everyone else, look away."), ready));
  ready.focus();
}

/** Picks the roomiest fit that has the whole table on the screen. It grows only by two steps, so as not to flutter. */
export function fit(table) {
  const holds = (index) => {
    table.style.setProperty("--scale", FITS[index][0]);
    table.classList.toggle("tight", FITS[index][1]);
    return table.scrollHeight <= table.clientHeight && table.scrollWidth <= table.clientWidth;
  };
  if (matchMedia(NARROW).matches) return holds(NARROW_FIT);
  while (fitted >= 2 && holds(fitted - 2)) fitted -= 2;
  while (!holds(fitted) && fitted < FITS.length - 1) fitted++;
}

function seat(number, scene, acts, place) {
  const { view } = scene;
  const { tracks, zones } = partsOf(number, scene, acts);
  const player = scene.seats[number - 1];
  const standing = view.result?.winners.includes(number)
    ? "winner"
    : view.out.includes(number)
      ? "out"
      : view.sitting_out.includes(number) && "sitting out";
  const element = make(
    `section.seat.${place}`,
    { ariaLabel: `Player ${number}` },
    make(
      ".seat-head",
      make("h3", `Player ${number}`),
      make("span.who", player !== "human" ? `${player} bot` : number === view.seat && "you"),
      standing && make("span.standing", standing),
      tracks,
    ),
    zones,
  );
  element.classList.toggle("to-move", view.player === number);
  element.classList.toggle("absent", standing === "out" || standing === "sitting out");
  return element;
}

function partsOf(number, scene, acts) {
  const shown = scene.view.shown.filter((each) => each.seat === number);
  const isShown = (each) => shown.some(({ label }) => label.toLowerCase() === titled(each).toLowerCase());
  const tracks = [
    ...shown.map((each) => make(".shown", make("dt", each.label), make("dd", figure(each)))),
    ...scene.view.tracks.filter((each) => each.seat === number && !isShown(each)).map((each) => track(each, scene)),
  ];
  const zones = scene.view.zones.filter((each) => each.seat === number);
  zones.sort((a, b) => isOwnHand(a, scene) - isOwnHand(b, scene));
  const drawn = (group) => group.map((each) => zone(each, scene, acts));
  const lines = Map.groupBy(zones, lineOf);
  return {
    tracks: tracks.length > 0 && make("dl.tracks", tracks),
    zones: [...lines].map(([name, group]) => make(name ? ".zones.numbered" : ".zones", drawn(group))),
  };
}

/** Numbered zones, such as columns, keep to a line of their own. So do a player's lanes, and each row of a grid. */
function lineOf({ name, key, seat }) {
  if (Array.isArray(key)) return `${name} ${key[0]}`;
  return typeof key === "number" || (seat && key !== null) ? name : "";
}

function track(shown, scene) {
  const name = titled(shown);
  return make("div", { title: scene.layout[shown.name].description }, make("dt", name), make("dd", worded(spoken(shown.value))));
}
