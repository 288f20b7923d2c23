// Lays out one zone, from its visibility and from what is in it.

import { card, marks, numbersOf, pipOf } from "./cards.js";
import { figure, make, nameOf, titled, worded } from "./dom.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Acts} Acts */
/** @typedef {import("./types.js").Zone} Zone */
/** @typedef {import("./types.js").Piece} Piece */

const LONGEST_ROW = 7; // a longer one shows only its top, unless it is a hand or on offer
const TOP_SHOWN = 4;
const DEEP_STACK = 3; // a shared zone with so many of each piece is a supply
const MOST_BACKS = 14;
const HOLD = 450; // milliseconds

/** On a board, its row and column say which it is. @type {(shown: Zone, scene: Scene, acts: Acts, isOnABoard?: boolean) => HTMLElement} */
export function zone(shown, scene, acts, isOnABoard = false) {
  const { description, token } = scene.layout[shown.name];
  const { shape, pieces, counts = [] } = arrange(shown, scene);
  const title = titled(shown);
  const laidBy = shape !== "pile" && pieces.length === scene.laid_by[shown.name]?.length && !/discard|trash/i.test(shown.name) ? scene.laid_by[shown.name] : [];
  const slots = pieces.map((each, index) => slot(shown.visibility === "hidden" ? { ...each, face_down: true } : each, counts[index], token, scene, acts));
  for (const [index, seat] of laidBy.entries()) if (seat) slots[index].append(make("span.by", nameOf(seat)));
  const heading = make(
    "button.zone-name",
    { title: description, disabled: !shown.pieces.some((each) => each.name), onclick: () => acts.browse(shown) },
    !isOnABoard && title,
    shown.size > 0 && make("b", (token && shown.seat && total(shown, scene)) || shown.size),
  );
  const figures = (shown.shown ?? []).map((each) => make("span.figure", `${each.label} `, make("b", figure(each))));
  const element = make(`section.zone.${shape}`, { ariaLabel: shown.label }, (!isOnABoard || pieces.length < shown.size) && heading, figures, make(".pieces", slots));
  if (scene.choosing && shown.choices) {
    element.classList.add("offered");
    element.dataset.choices = shown.choices.join(" ");
  }
  element.classList.toggle("laid", laidBy.some(Boolean));
  element.classList.toggle("tokens", token);
  element.classList.toggle("keyed", shown.key !== null);
  element.classList.toggle("thick", shape === "pile" && shown.size > 1);
  element.classList.toggle("own", isOwnHand(shown, scene));
  element.classList.toggle("idle", shape === "row" && !counts.length && shown.size > 3 && !shown.pieces.some(isBusy));
  Object.assign(element.dataset, { zone: shown.label, size: shown.size });
  return element;
}

/** It stays until the next is taken, since its last card is never on the table for long. @type {(scene: Scene, acts: Acts) => HTMLElement | null} */
export function lastTrick(scene, acts) {
  if (!scene.trick) return null;
  const { zone: name, cards, taker } = scene.trick;
  const slots = cards.map((each) => slot({ name: each.name || null }, 1, scene.layout[name].token, scene, acts));
  for (const [index, { seat }] of cards.entries()) if (seat) slots[index].append(make("span.by", nameOf(seat)));
  const title = `Last ${worded(name)}${taker ? `, to ${nameOf(taker)}` : ""}`;
  const element = make("section.zone.row.laid.last", { ariaLabel: title }, make("span.zone-name", title), make(".pieces", slots));
  Object.assign(element.dataset, { zone: "the last trick", size: 0 });
  return element;
}

/** The viewer's zone that is called a hand, or else their first private one. @type {(shown: Zone, scene: Scene) => boolean} */
export function isOwnHand(shown, { view }) {
  const own = view.zones.filter((each) => each.seat && each.seat === view.seat && each.key === null);
  return shown === (own.find((each) => each.name === "hand") ?? own.find((each) => each.visibility === "private"));
}

/** @param {Piece} piece */
const isBusy = (piece) => piece.choices || piece.zones || piece.shown || piece.about || piece.picked || Object.values(piece.tracks ?? {}).some(Boolean);

/** What a player's tokens add up to, as in "9 points". @type {(shown: Zone, scene: Scene) => string} */
function total({ pieces }, scene) {
  const numbers = pieces.map((piece) => numbersOf(scene.faces.get(piece.name))[0]);
  if (!numbers.every((number) => number && number[0] === numbers[0][0])) return "";
  return `${worded(numbers[0][0])} ${numbers.reduce((sum, [, value]) => sum + Number(value), 0)}`;
}

/** @type {(shown: Zone, scene: Scene) => {shape: string, pieces: Piece[], counts?: number[]}} */
function arrange(shown, scene) {
  const { visibility, pieces, key, name, seat } = shown;
  const offered = pieces.filter((piece) => piece.choices);
  const known = pieces.filter((piece) => piece.name);
  const isHand = visibility === "private" || visibility === "others";
  const arePips = known.length > 0 && known.every((piece) => pipOf(scene.faces.get(piece.name)));
  if (!pieces.length) return { shape: "empty", pieces };
  if (visibility === "hidden" || visibility === "top only" || (arePips && typeof key === "string")) {
    const buried = offered.some((piece) => piece.choices?.join() !== pieces.at(-1)?.choices?.join());
    return buried ? { shape: "fan", pieces: offered } : { shape: "pile", pieces: pieces.slice(-1) };
  }
  if (typeof key === "number" && (arePips || !known.length)) return { shape: "column", pieces };
  if (pieces.some((piece) => piece.zones)) return { shape: "row", pieces };
  if (isHand && !isOwnHand(shown, scene) && !known.length && !offered.length && !pieces.some((piece) => piece.fields)) {
    return { shape: "backs", pieces: pieces.slice(0, MOST_BACKS) };
  }
  if (isHand && arePips) return { shape: "fan", pieces: visibility === "private" ? bySuit(pieces, scene) : pieces };
  const stacks = Map.groupBy(pieces, (piece) => JSON.stringify(piece));
  const isLong = pieces.length > LONGEST_ROW;
  const isSupply = pieces.length > TOP_SHOWN && (seat ? stacks.size === 1 : pieces.length >= stacks.size * DEEP_STACK);
  if (isSupply || (isLong && (isOwnHand(shown, scene) || pieces.some(isBusy) || scene.layout[name].token))) {
    const alike = [...stacks.values()];
    return { shape: "row", pieces: alike.map((stack) => stack[0]), counts: alike.map((stack) => stack.length) };
  }
  if (isLong && isHand) return { shape: "fan", pieces };
  if (isLong) return { shape: "tail", pieces: pieces.slice(-TOP_SHOWN) };
  return { shape: arePips ? "fan" : "row", pieces };
}

/** @type {(pieces: Piece[], scene: Scene) => Piece[]} */
function bySuit(pieces, scene) {
  const order = (/** @type {Piece} */ piece) => pipOf(scene.faces.get(piece.name))?.order ?? 0;
  return pieces.toSorted((a, b) => order(a) - order(b));
}

/** @type {(piece: Piece, count: number, token: boolean, scene: Scene, acts: Acts) => HTMLElement} */
function slot(piece, count, token, scene, acts) {
  const face = scene.faces.get(piece.name);
  const choices = scene.choosing && piece.choices;
  const isPicked = scene.picked?.is_done && scene.picked.labels.length > 1 && choices && scene.picked.cards.includes(piece.name ?? "");
  const element = card(isPicked ? { ...piece, picked: true } : piece, face, { token, tag: choices ? "button" : "div", colours: scene.colours });
  if (choices) {
    element.classList.add("offered");
    element.dataset.choices = choices.join(" ");
    element.draggable = true;
  }
  if (face) {
    element.onclick = () => acts.inspect(piece);
    element.oncontextmenu = (/** @type {Event} */ event) => (event.preventDefault(), acts.inspect(piece));
    onHold(element, () => acts.inspect(piece));
    if (!pipOf(face) && !token) acts.zoom(element, piece);
  }
  const carried = (piece.zones ?? []).map((each) => zone({ ...each, seat: null }, scene, acts));
  const under = marks(piece, face, token, count);
  return carried.length ? make(".slot.host", make("div", element, under), carried) : make(".slot", element, under);
}

/** Not every phone turns a long press into `contextmenu`. @type {(element: HTMLElement, act: () => void) => void} */
function onHold(element, act) {
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;
  element.onpointerdown = ({ pointerType }) => {
    if (pointerType === "mouse") return;
    timer = setTimeout(() => {
      const swallow = (/** @type {Event} */ event) => (event.preventDefault(), event.stopPropagation());
      addEventListener("click", swallow, { capture: true, once: true });
      addEventListener("pointerdown", () => removeEventListener("click", swallow, true), { capture: true, once: true });
      act();
    }, HOLD);
  };
  element.onpointerup = element.onpointercancel = element.ondragstart = () => clearTimeout(timer);
}
