// Pieces glide to their new places. They carry no identity, so each is matched by its name, or by a zone that shrank.

const GLIDE = { duration: 320, easing: "cubic-bezier(.2, .7, .2, 1)" };

/** @type {(table: HTMLElement, redraw: () => void) => void} */
export function gliding(table, redraw) {
  const before = survey(table);
  redraw();
  if (!before.pieces.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  queueMicrotask(() => {
    const after = survey(table);
    const shrunk = [...before.zones].find(([zone, { size }]) => size > (after.zones.get(zone)?.size ?? size))?.[1];
    const arrived = after.pieces.filter((piece) => !take(before.pieces, piece.name, piece.zone));
    for (const { name, zone, box, element } of arrived) {
      const grew = (after.zones.get(zone)?.size ?? 0) > (before.zones.get(zone)?.size ?? Infinity);
      const from = (name && take(before.pieces, name)?.box) || (grew && shrunk?.box);
      if (from) element.animate({ translate: [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"] }, GLIDE);
    }
  });
}

/** @typedef {{element: HTMLElement, name?: string, zone?: string, box: DOMRect}} Placed */

/** @type {(pieces: Placed[], name?: string, zone?: string) => Placed | null} */
function take(pieces, name, zone) {
  const index = pieces.findIndex((piece) => piece.name === name && (!zone || piece.zone === zone));
  return index < 0 ? null : pieces.splice(index, 1)[0];
}

/** @param {HTMLElement} table */
function survey(table) {
  const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...table.querySelectorAll(selector)]);
  const pieces = all(".card").map((element) => ({
    element,
    name: element.dataset.name,
    zone: /** @type {HTMLElement} */ (element.closest(".zone")).dataset.zone,
    box: element.getBoundingClientRect(),
  }));
  const boxOf = (/** @type {HTMLElement} */ zone) => (zone.lastElementChild ?? zone).getBoundingClientRect();
  return { pieces, zones: new Map(all(".zone").map((zone) => [zone.dataset.zone, { size: Number(zone.dataset.size), box: boxOf(zone) }])) };
}
