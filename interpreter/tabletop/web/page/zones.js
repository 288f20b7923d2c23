// Lays out one zone, from its visibility and from what is in it.

import { card, marks, numbersOf, pipOf } from "./cards.js";
import { figure, make, titled, worded } from "./dom.js";

const LONGEST_ROW = 7; // a longer one shows only its top, unless it is a hand or on offer
const TOP_SHOWN = 4;
const DEEP_STACK = 3; // a shared zone with so many of each piece is a supply
const MOST_BACKS = 14;
const HOLD = 450; // milliseconds

/** `scene` has the faces and the layout; `acts` has `pick(choices)`, `inspect(piece)`, `zoom` and `browse(zone)`. */
export function zone(shown, scene, acts) {
  const { description, token } = scene.layout[shown.name];
  const { shape, pieces, counts = [] } = arrange(shown, scene);
  const title = titled(shown);
  const slots = pieces.map((each, index) => slot(shown.visibility === "hidden" ? { ...each, face_down: true } : each, counts[index], token, scene, acts));
  const heading = make(
    "button.zone-name",
    { title: description, disabled: !shown.pieces.some((each) => each.name), onclick: () => acts.browse(shown) },
    title,
    shown.size > 0 && make("b", (token && shown.seat && total(shown, scene)) || shown.size),
  );
  const figures = (shown.shown ?? []).map((each) => make("span.figure", `${each.label} `, make("b", figure(each))));
  const element = make(`section.zone.${shape}`, { ariaLabel: shown.label }, heading, figures, make(".pieces", slots));
  if (scene.choosing && shown.choices) {
    element.classList.add("offered");
    element.dataset.choices = shown.choices.join(" ");
    element.lastChild.addEventListener("click", (event) => (event.stopPropagation(), acts.pick(shown.choices)), true);
  }
  element.classList.toggle("tokens", token);
  element.classList.toggle("keyed", shown.key !== null);
  element.classList.toggle("thick", shape === "pile" && shown.size > 1);
  element.classList.toggle("own", isOwnHand(shown, scene));
  element.classList.toggle("idle", shape === "row" && !counts.length && shown.size > 3 && !shown.pieces.some(isBusy));
  Object.assign(element.dataset, { zone: shown.label, size: shown.size });
  return element;
}

/** The viewer's first private zone, which is drawn larger and nearest. */
export function isOwnHand(shown, { view }) {
  return shown === view.zones.find((each) => each.seat && each.seat === view.seat && each.visibility === "private");
}

const isBusy = (piece) => piece.choices || piece.zones || piece.shown || piece.about || piece.picked || Object.values(piece.tracks ?? {}).some(Boolean);

/** What a player's tokens add up to, as in "9 points". */
function total({ pieces }, scene) {
  const numbers = pieces.map((piece) => numbersOf(scene.faces.get(piece.name))[0]);
  if (!numbers.every((number) => number && number[0] === numbers[0][0])) return "";
  return `${worded(numbers[0][0])} ${numbers.reduce((sum, [, value]) => sum + Number(value), 0)}`;
}

function arrange(shown, scene) {
  const { visibility, pieces, key, name, seat } = shown;
  const offered = pieces.filter((piece) => piece.choices);
  const known = pieces.filter((piece) => piece.name);
  const isHand = visibility === "private" || visibility === "others";
  const arePips = known.length > 0 && known.every((piece) => pipOf(scene.faces.get(piece.name)));
  if (!pieces.length) return { shape: "empty", pieces };
  if (visibility === "hidden" || visibility === "top only" || (arePips && typeof key === "string")) {
    const buried = offered.some((piece) => piece.choices.join() !== pieces.at(-1).choices?.join());
    return buried ? { shape: "fan", pieces: offered } : { shape: "pile", pieces: pieces.slice(-1) };
  }
  if (typeof key === "number" && (arePips || !known.length)) return { shape: "column", pieces };
  if (pieces.some((piece) => piece.zones)) return { shape: "row", pieces };
  if (isHand && !known.length && !offered.length && !pieces.some((piece) => piece.fields)) {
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

function bySuit(pieces, scene) {
  const order = (piece) => pipOf(scene.faces.get(piece.name))?.order ?? 0;
  return pieces.toSorted((a, b) => order(a) - order(b));
}

function slot(piece, count, token, scene, acts) {
  const face = scene.faces.get(piece.name);
  const choices = scene.choosing && piece.choices;
  const element = card(piece, face, { token, tag: choices ? "button" : "div", colours: scene.colours });
  if (choices) {
    element.classList.add("offered");
    element.dataset.choices = choices.join(" ");
    element.onclick = () => acts.pick(choices);
  }
  if (face) {
    element.onclick ??= () => acts.inspect(piece);
    element.oncontextmenu = (event) => (event.preventDefault(), acts.inspect(piece));
    onHold(element, () => acts.inspect(piece));
    if (!pipOf(face) && !token) acts.zoom(element, piece);
  }
  const carried = (piece.zones ?? []).map((each) => zone({ ...each, seat: null }, scene, acts));
  const under = marks(piece, face, token, count);
  return carried.length ? make(".slot.host", make("div", element, under), carried) : make(".slot", element, under);
}

/** Not every phone turns a long press into `contextmenu`. */
function onHold(element, act) {
  let timer = 0;
  element.onpointerdown = ({ pointerType }) => {
    if (pointerType === "mouse") return;
    timer = setTimeout(() => {
      const swallow = (event) => (event.preventDefault(), event.stopPropagation());
      addEventListener("click", swallow, { capture: true, once: true });
      addEventListener("pointerdown", () => removeEventListener("click", swallow, true), { capture: true, once: true });
      act();
    }, HOLD);
  };
  element.onpointerup = element.onpointercancel = () => clearTimeout(timer);
}
