// The question, and buttons for the choices that are not better made by pointing at the table.

import { byId, fill, listed, make, named, nameOf } from "./dom.js";
import { scoresOf } from "./scores.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Acts} Acts */

export const LETTERS = "abcdefghijklmnopqrstuvwxyz";

const FEW = 5; // choices that can be pointed at still get buttons
const MANY = 9; // buttons need the page's whole width
const MOST = 16; // past so many, those that begin alike share a button
const SHORT = 4; // letters, as in a number

/** How far the person has got with this choice. */
export const selection = {
  /** @type {number[] | null} the choices that are left, after a click on something that can do several things */
  only: null,
  isListed: false, // whether they have asked for every button
  /** @type {number | null} */
  hinted: null,
  /** @type {{to: number, act: () => void} | null} at a shared screen, once they have moved */
  handOver: null,
};

/** @param {HTMLElement} element */
export const choicesOf = (element) => element.dataset.choices?.split(" ").map(Number) ?? [];

const targets = () => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(":is(#table, #hand) [data-choices]")]);

/** @type {(scene: Scene, acts: Acts) => void} */
export function showPrompt(scene, acts) {
  const { only, handOver } = selection;
  const labels = scene.choosing ? scene.view.choices : [];
  const left = only ?? labels.map((_, index) => index);
  for (const element of targets()) {
    const own = choicesOf(element);
    const isSelected = Boolean(only?.every((index) => own.includes(index)));
    element.classList.toggle("offered", left.some((index) => own.includes(index)));
    element.classList.toggle("selected", isSelected);
    element.classList.toggle("hinted", own.includes(selection.hinted ?? -1));
    element.classList.toggle("chosen", Boolean(scene.picked?.is_done) && own.includes(labels.indexOf(scene.picked?.labels[0] ?? "")));
  }
  const buttons = toList(left);
  const tip = buttons.length < left.length && (only ? "Now click where it goes, or what goes with it." : tipFor(left));
  fill(byId("question"), named(question(scene)));
  fill(byId("news"), named(scene.news));
  showProposal(scene, acts);
  byId("prompt").classList.toggle("over", Boolean(scene.ending));
  byId("dock").classList.toggle("many", buttons.length > MANY);
  const seat = scene.view.seat ?? 0;
  fill(
    byId("choices"),
    scene.ending && make("p.tip", scoresOf(scene)),
    handOver && make("button.primary", { onclick: handOver.act }, `Pass to ${nameOf(handOver.to)}`),
    scene.away.includes(seat) && !scene.past && make("button.primary", { onclick: () => acts.away(seat, false) }, "I am back"),
    tip && make("p.tip", tip),
    grouped(buttons, labels).map(([text, some]) => (some.length > 1 ? group(text, some, acts) : choice(scene, some[0], acts))),
    tip && make("button.quiet", { onclick: acts.listAll }, `List all ${left.length}`),
    (only || selection.isListed) && make("button.quiet", { onclick: acts.deselect }, "Back"),
    scene.step < scene.steps && [
      make("button.primary", { onclick: () => acts.step(null) }, scene.past ? "To the end" : "Back to the game"),
      scene.guest === null && !scene.past && make("button", { onclick: acts.rewind }, "Play on from here"),
    ],
    scene.ending && scene.guest === null && !scene.past && make("button.primary", { onclick: acts.again }, "Play again"),
  );
}

/** @param {HTMLElement} element */
function isInSight(element) {
  const [box, frame] = [element, /** @type {HTMLElement} */ (element.closest("#table, #hand"))].map((each) => each.getBoundingClientRect());
  const [x, y] = [box.left + Math.min(box.width / 2, 12), box.top + box.height / 2];
  return x > frame.left && x < frame.right && y > frame.top && y < frame.bottom;
}

/** A choice needs no button if something in sight leads to it. @param {number[]} left */
function toList(left) {
  const { only, isListed, hinted } = selection;
  const useful = targets().filter((each) => !each.matches(".selected") && isInSight(each));
  const pointable = new Set(useful.flatMap(choicesOf));
  const count = left.filter((index) => pointable.has(index)).length;
  return isListed || (count <= FEW && (only || !isInTwoSteps(left))) ? left : left.filter((index) => !pointable.has(index) || index === hinted);
}

/** Whether some choice names both a card and a place. @param {number[]} left */
function isInTwoSteps(left) {
  const [cards, places] = [".card", ".zone"].map((sort) => new Set(targets().filter((each) => each.matches(sort)).flatMap(choicesOf)));
  return left.some((index) => cards.has(index) && places.has(index));
}

/** @param {number[]} left */
const tipFor = (left) => (isInTwoSteps(left) ? "Click a card and then a place, or drag it there." : "Click what is marked in gold.");

/** By their labels' first words, as far as it takes to leave few buttons. @type {(some: number[], labels: string[]) => [string, number[]][]} */
function grouped(some, labels) {
  const by = (/** @type {number} */ words) => [...Map.groupBy(some, (index) => labels[index].split(" ").slice(0, words).join(" "))];
  const areShort = some.every((index) => labels[index].length <= SHORT);
  let words = 1;
  while (words < 12 && (by(words).length < 2 || by(words + 1).length <= MOST)) words++;
  return some.length <= MOST || areShort || by(words).length < 2 ? some.map((index) => [labels[index], [index]]) : by(words);
}

/** @type {(text: string, some: number[], acts: Acts) => HTMLElement} */
const group = (text, some, acts) => make("button.choice", { onclick: () => acts.pick(some, true) }, `${named(text)} …`);

/** @type {(scene: Scene, acts: Acts) => void} */
function showProposal({ proposal, view }, acts) {
  if (!proposal) return void fill(byId("proposal"));
  const answer = (/** @type {string} */ text, /** @type {boolean} */ agrees) => make("button", { onclick: () => acts.consent(proposal.id, agrees) }, text);
  const text = `${nameOf(proposal.seat)} asks to take back their last choice, and all that came after it.`;
  fill(
    byId("proposal"),
    make("p", `${text} ${listed(proposal.waiting.map(nameOf))} must agree.`),
    proposal.waiting.includes(view.seat ?? 0) && [answer("Agree", true), answer("Refuse", false)],
    proposal.seat === view.seat && answer("Withdraw", false),
  );
}

/** Whose piece a choice names, if the choices name pieces of anyone but the chooser. @type {(view: Scene["view"], index: number) => number | null} */
function ownerOf({ zones, player }, index) {
  const offered = zones.filter((zone) => zone.seat && zone.pieces.some((piece) => piece.choices));
  const own = offered.filter((zone) => zone.pieces.some((piece) => piece.choices?.includes(index))).map((zone) => zone.seat);
  return offered.some((zone) => zone.seat !== player) ? (own.find((seat) => seat !== player) ?? own[0]) : null;
}

/** @param {Scene} scene */
function question({ view, seats, away, thinking, picked, step, steps, ending, choosing, broken, past }) {
  const others = listed(thinking.filter((seat) => seat !== view.seat).map(nameOf));
  if (step < steps) return `Looking back: ${step} of ${steps} choices made`;
  if (ending) return ending;
  if (broken) return "The game cannot go on";
  if (past) return "The game was left here";
  if (picked?.is_done) return `You chose ${listed(picked.labels)}. Waiting for ${others}.${choosing ? " You can still change it." : ""}`;
  if (choosing) return `Player ${view.player}: ${view.question || "your choice"}`;
  if (thinking.every((seat) => seats[seat - 1] !== "human" || away.includes(seat))) return `Player ${thinking[0]} is thinking…`;
  return view.choices.length ? `Player ${view.player} can only pass` : `Waiting for ${others}`;
}

/** @type {(scene: Scene, index: number, acts: Acts) => HTMLElement} */
function choice({ view, picked }, index, acts) {
  const light = (/** @type {boolean} */ on) => () => targets().forEach((each) => each.classList.toggle("lit", on && choicesOf(each).includes(index)));
  const events = { onpointerenter: light(true), onpointerleave: light(false), onfocus: light(true), onblur: light(false) };
  const label = view.choices[index];
  const key = LETTERS[index] && label.length > SHORT - 2 && make("kbd", { ariaHidden: "true" }, LETTERS[index]);
  const button = make("button.choice", { onclick: () => acts.pick([index]), ...events }, key, named(label));
  const owner = ownerOf(view, index);
  if (owner) button.dataset.owner = `${nameOf(owner)}'s`;
  button.classList.toggle("hinted", index === selection.hinted);
  button.classList.toggle("chosen", Boolean(picked?.is_done) && picked?.labels[0] === label);
  button.dataset.choices = index;
  return button;
}
