// Pieces glide to their new places. They carry no identity, so each is matched by its name, or by a zone that shrank.

const GLIDE = { duration: 320, easing: "cubic-bezier(.2, .7, .2, 1)" };

export function gliding(table, redraw) {
  const before = survey(table);
  redraw();
  if (!before.pieces.length || matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  queueMicrotask(() => {
    const after = survey(table);
    const shrunk = [...before.zones].find(([zone, { size }]) => size > after.zones.get(zone)?.size)?.[1];
    const arrived = after.pieces.filter((piece) => !take(before.pieces, piece.name, piece.zone));
    for (const { name, zone, box, element } of arrived) {
      const grew = after.zones.get(zone).size > before.zones.get(zone)?.size;
      const from = (name && take(before.pieces, name)?.box) || (grew && shrunk?.box);
      if (from) element.animate({ translate: [`${from.x - box.x}px ${from.y - box.y}px`, "0 0"] }, GLIDE);
    }
  });
}

function take(pieces, name, zone) {
  const index = pieces.findIndex((piece) => piece.name === name && (!zone || piece.zone === zone));
  return index < 0 ? null : pieces.splice(index, 1)[0];
}

function survey(table) {
  const pieces = [...table.querySelectorAll(".card")].map((element) => ({
    element,
    name: element.dataset.name,
    zone: element.closest(".zone").dataset.zone,
    box: element.getBoundingClientRect(),
  }));
  const zones = [...table.querySelectorAll(".zone")].map((element) => [
    element.dataset.zone,
    { size: Number(element.dataset.size), box: element.lastChild.getBoundingClientRect() },
  ]);
  return { pieces, zones: new Map(zones) };
}
