// Zones that belong together in rows and columns: a grid, and lanes that several zones share.

import { make, nameOf, spoken, worded } from "./dom.js";
import { zone } from "./zones.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Part} Part */
/** @typedef {import("./types.js").Zone | import("./types.js").Track} Cell */
/** @typedef {{title: string, cells: Cell[]}} Line */

const MOST_LANES = 9;

/** `order` has the seats from the far side to the near, with null for what is shared.
 * @type {(scene: Scene, acts: import("./types.js").Acts, order: (number | null)[]) => {drawn: HTMLElement[], placed: Set<Part>}} */
export function boards(scene, acts, order) {
  const keyed = [...scene.view.zones, ...scene.view.tracks].filter((each) => each.key !== null);
  const found = [];
  for (const group of Map.groupBy(keyed, ({ name, seat, key }) => (Array.isArray(key) ? `${name} ${seat}` : scene.layout[name].keys[0])).values()) {
    const isGrid = Array.isArray(group[0].key);
    const byLine = Map.groupBy(group, ({ name, seat, key }) => (Array.isArray(key) ? `${key[0]}` : `${name} ${seat}`));
    const lines = [...byLine.values()].map((cells) => ({ title: titleOf(cells[0]), cells }));
    lines.sort((a, b) => order.indexOf(a.cells[0].seat) - order.indexOf(b.cells[0].seat));
    const areLanes = lines.length > 1 && lines[0].cells.length <= MOST_LANES && group.some((each) => "pieces" in each);
    if (isGrid || areLanes) found.push({ lines, isGrid });
  }
  const drawn = found.map(({ lines, isGrid }) => board(lines, isGrid, scene, acts));
  return { drawn, placed: new Set(found.flatMap(({ lines }) => lines.flatMap((line) => line.cells))) };
}

/** @param {Part} part */
const titleOf = ({ name, seat, key }) => worded(Array.isArray(key) ? `${key[0]}` : seat ? `${nameOf(seat)}'s ${name}` : name);

/** @type {(lines: Line[], isGrid: boolean, scene: Scene, acts: import("./types.js").Acts) => HTMLElement} */
function board(lines, isGrid, scene, acts) {
  const [{ name, seat }] = lines[0].cells;
  const heads = lines[0].cells.map(({ key }) => make("span.lane", worded(`${Array.isArray(key) ? key[1] : key}`)));
  const cell = (/** @type {Cell} */ each) => ("pieces" in each ? zone(each, scene, acts, true) : make("b.count", worded(spoken(each.value))));
  const corner = make("span.side", isGrid && worded(seat ? `${nameOf(seat)}'s ${name}` : name));
  const element = make(`section.board.${isGrid ? "grid" : "lanes"}`, corner, heads, lines.map((line) => [make("span.side", line.title), line.cells.map(cell)]));
  element.style.setProperty("--lanes", heads.length);
  return element;
}
