// Choosing by clicking or dragging what is on the table, and telling a slip of the finger from a quick click.

import { byId } from "./dom.js";
import { choicesOf, selection } from "./prompt.js";

const DOUBLE_CLICK = 200; // milliseconds; two clicks that are meant are further apart

/** The innermost thing there that leaves fewer choices, with those.
 * @type {(target: EventTarget | null, among: number[] | null) => {element: HTMLElement, left: number[]} | null} */
function narrowing(target, among) {
  let element = /** @type {HTMLElement | null} */ (target);
  while ((element = element?.closest("[data-choices]") ?? null)) {
    const left = choicesOf(element).filter((index) => !among || among.includes(index));
    if (left.length && (left.length === 1 || left.length !== among?.length)) return { element, left };
    element = element.parentElement;
  }
  return null;
}

/** @param {import("./types.js").Acts} acts */
export function listenForPointing(acts) {
  /** @type {number[] | null} */
  let dragged = null;
  for (const area of [byId("table"), byId("hand")]) {
    area.addEventListener("click", (/** @type {MouseEvent} */ event) => {
      const target = /** @type {HTMLElement} */ (event.target);
      if (target.closest(".zone-name:enabled")) return;
      const found = narrowing(target, selection.only) ?? (target.closest(".selected") ? null : narrowing(target, null));
      if (!found && !target.closest(".selected")) return;
      event.stopPropagation();
      if (!found) acts.deselect();
      else if (!found.element.matches(".sent")) acts.pick(found.left);
      found?.element.classList.toggle("sent", found.left.length === 1);
    }, true);
    area.addEventListener("dragstart", (/** @type {DragEvent} */ event) => {
      dragged = narrowing(event.target, null)?.left ?? null;
      event.dataTransfer?.setData("text/plain", "");
      acts.select(dragged);
    });
    area.addEventListener("dragend", () => dragged && acts.deselect());
    area.addEventListener("dragover", (/** @type {DragEvent} */ event) => dragged && narrowing(event.target, dragged) && event.preventDefault());
    area.addEventListener("drop", (/** @type {DragEvent} */ event) => {
      const found = dragged && !(/** @type {HTMLElement} */ (event.target).closest(".card.selected")) && narrowing(event.target, dragged);
      event.preventDefault();
      if (found) acts.pick(found.left);
      dragged = found ? null : dragged;
    });
  }

  // The second half of a double click, or a key that is still held, would land on whatever has just been drawn there.
  const swallow = (/** @type {Event} */ event) => (event.preventDefault(), event.stopPropagation());
  let last = { time: 0, on: "" };
  addEventListener("click", (event) => {
    const target = /** @type {HTMLElement} */ (event.target).closest(".card, button, .zone");
    const [earlier, on] = [last, target?.ariaLabel ?? target?.textContent ?? ""];
    last = { time: event.timeStamp, on };
    const isSlip = event.detail > 1 && (on !== earlier.on || event.timeStamp - earlier.time < DOUBLE_CLICK);
    if (isSlip && target?.closest("#table, #hand, #choices")) swallow(event);
  }, true);
  addEventListener("keydown", (event) => {
    if (event.repeat && ["Enter", " "].includes(event.key) && !(event.target instanceof HTMLTextAreaElement)) swallow(event);
  }, true);
}
