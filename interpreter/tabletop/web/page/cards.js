// Draws one piece: a token, a card of the ordinary pack, any other card, or a back.

import { figure, make, spoken, worded } from "./dom.js";
import { pictureOf } from "./pictures.js";

/** @typedef {import("./types.js").Face} Face */
/** @typedef {import("./types.js").Piece} Piece */

/** @type {Record<string, string>} */
const SUITS = { clubs: "♣", diamonds: "♦", hearts: "♥", spades: "♠" };
/** @type {Record<number, string>} */
const COURT = { 1: "A", 11: "J", 12: "Q", 13: "K", 14: "A" };
const RANKS = "ace two three four five six seven eight nine ten jack queen king".split(" ");
const AS_TEXT = "\ufe0e"; // or phones draw the suits as emoji
const FACE_DOWN = "face down";
const SHORT_NAME = 3;
const ROOMY_TEXT = 52; // characters that fit at full size

/** The corner of a card that has only a suit and a rank; otherwise null. @param {Face | undefined} face */
export function pipOf(face) {
  if (!face || face.text || face.rules || face.picture || !Object.hasOwn(SUITS, face.fields.suit)) return null;
  const rank = RANKS.indexOf(face.fields.rank) + 1 || Number(face.fields.rank);
  if (!(rank >= 1 && rank <= 14)) return null;
  const { suit } = face.fields;
  const order = ["clubs", "diamonds", "spades", "hearts"].indexOf(suit) * 20 + rank; // the colours alternate
  return { suit, sign: SUITS[suit] + AS_TEXT, rank: COURT[rank] ?? `${rank}`, order };
}

/** @type {(piece: Piece, face: Face | undefined, how?: {token?: boolean, tag?: string, colours?: Record<string, string>}) => HTMLElement} */
export function card(piece, face, { token = false, tag = "div", colours = {} } = {}) {
  const pip = pipOf(face);
  const { number, notes } = labelsOf(piece, face, token);
  const element = !face ? back(piece, tag) : token ? chip(face, number, tag) : pip ? pipCard(pip, tag) : textCard(face, piece, tag);
  element.classList.toggle("token", token);
  element.classList.toggle("face-down", Boolean(face && piece.face_down));
  for (const mark of /** @type {const} */ (["about", "picked"])) element.classList.toggle(mark, Boolean(piece[mark]));
  const glimpsed = Object.values(piece.fields ?? {}).map(String).find((value) => Object.hasOwn(colours, value));
  if (face || glimpsed) element.style.setProperty("--tone", face?.colour ?? colours[glimpsed ?? ""]);
  const changed = (piece.shown ?? []).filter((each) => isPrinted(each, face)).map((each) => `${each.label} ${figure(each)}`);
  element.ariaLabel = [piece.name ?? "Unseen", number, ...changed, ...notes].filter(Boolean).join(", ");
  if (tag === "div") element.role = "img";
  if (piece.name) element.dataset.name = piece.name;
  return element;
}

/** What goes under a card, where it covers nothing. @type {(piece: Piece, face: Face | undefined, token: boolean, count: number) => HTMLElement | false} */
export function marks(piece, face, token, count) {
  const badges = labelsOf(piece, face, token).notes.map((note) => make(note === FACE_DOWN ? "span.quiet" : "span", note));
  if (count > 1) badges.unshift(make("span.count", `×${count}`));
  return badges.length > 0 && make("span.marks", badges);
}

/** @type {(piece: Piece, face: Face | undefined, token: boolean) => {number: unknown, notes: unknown[]}} */
function labelsOf(piece, face, token) {
  const tracks = Object.entries(piece.tracks ?? {}).filter(([, value]) => value);
  // A token with no number of its own, such as a die, shows that of its track.
  const number = token && face && (numbersOf(face)[0] ?? (typeof tracks[0]?.[1] === "number" ? tracks.shift() : null))?.[1];
  const notes = [
    ...(piece.shown ?? []).filter((each) => token || !isPrinted(each, face)).map((each) => `${each.label} ${figure(each)}`),
    ...tracks.map(([name, value]) => (value === true ? worded(name) : `${worded(name)} ${value}`)),
    piece.told && `knows ${piece.told.map(worded).join(", ")}`,
    piece.picked && "picked",
    face && piece.face_down && FACE_DOWN,
  ];
  return { number, notes: notes.filter(Boolean) };
}

/** A display with the name of a number on the card takes that number's place. @type {(shown: {label: string}, face: Face | undefined) => boolean} */
const isPrinted = ({ label }, face) => !pipOf(face) && numbersOf(face).some(([name]) => name === label);

/** @type {(piece: Piece, tag: string) => HTMLElement} */
function back(piece, tag) {
  const glimpsed = Object.entries(piece.fields ?? {}).map(([name, value]) => `${worded(name)} ${spoken(value)}`);
  return make(`${tag}.card.back`, glimpsed.map((text) => make("span.glimpse", text)));
}

/** @type {(face: Face, number: unknown, tag: string) => HTMLElement} */
function chip(face, number, tag) {
  return make(`${tag}.card`, face.picture && pictureOf(face), number && make("b", number), make("span", face.name));
}

/** @type {(pip: {suit: string, sign: string, rank: string}, tag: string) => HTMLElement} */
function pipCard({ suit, sign, rank }, tag) {
  const corner = (/** @type {string} */ place) => make(`span.corner.${place}`, make("b", rank), sign);
  const middle = "JQK".includes(rank) ? make("span.court", rank) : make("span.pip", sign);
  return make(`${tag}.card.pips.${suit}`, corner("upper"), middle, corner("lower"));
}

/** @type {(face: Face, piece: Piece, tag: string) => HTMLElement} */
function textCard(face, piece, tag) {
  const now = (/** @type {string} */ name, /** @type {string} */ value) => {
    const shown = piece.shown?.find(({ label }) => label === name);
    return shown ? [make("mark", figure(shown)), make("s", value)] : value;
  };
  const words = Object.entries(face.fields).filter(([, value]) => !isNumber(value));
  const numbers = numbersOf(face);
  const isBare = !face.text && !face.rules;
  const lone = isBare && !face.picture && numbers.length === 1 && face.name.length > SHORT_NAME && numbers.pop();
  const emblem = lone ? [now(...lone), make("small", worded(lone[0]))] : face.name.length <= SHORT_NAME ? face.name : initial(face.name);
  return make(
    `${tag}.card.written`,
    make("span.name", face.name),
    words.length > 0 && make("span.words", words.map(wordOf)),
    face.picture && pictureOf(face),
    isBare ? !face.picture && make("span.emblem", emblem) : writing(face),
    numbers.length > 0 &&
      make("span.numbers", numbers.map(([name, value]) => make("span", make("b", now(name, value)), make("small", worded(name))))),
  );
}

/** The designer's words if there are any, or else the rule itself, with each plain call set like a keyword. @param {Face} face */
function writing({ text, rules }) {
  const calls = rules.split(/[;\n]/).map((statement) => statement.trim().match(/^([\p{L}\d_]+)\(([^()]*)\)$/u));
  const element =
    !text && calls.every(Boolean)
      ? make("span.text.calls", calls.map((call) => call && make("span", make("b", worded(call[1])), worded(call[2]))))
      : make(text ? "span.text" : "code.text", text || rules);
  element.style.setProperty("--squeeze", Math.max(0.6, Math.min(1, Math.sqrt(ROOMY_TEXT / (text || rules).length))));
  return element;
}

/** @param {[string, string]} field */
function wordOf([name, value]) {
  return value === "yes" ? make("span", worded(name)) : make("span", make("small", `${worded(name)} `), worded(value));
}

export const numbersOf = (/** @type {Face | undefined} */ face) => Object.entries(face?.fields ?? {}).filter(([, value]) => isNumber(value));
const isNumber = (/** @type {string} */ value) => /^-?\d+$/.test(value);
const initial = (/** @type {string} */ name) => [...name][0];
