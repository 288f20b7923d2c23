// The question, and a lettered button for each choice.

import { byId, fill, make } from "./dom.js";

export const LETTERS = "abcdefghijklmnopqrstuvwxyz";


/** With `only`, just those choices are listed, as after a click on a card that can do several things. */
export function showPrompt(scene, acts, only = null) {
  fill(byId("question"), question(scene));
  showProposal(scene, acts);
  const owners = ownersOf(scene.view);
  byId("prompt").classList.toggle("over", Boolean(scene.ending));
  const labels = scene.choosing ? scene.view.choices : [];
  fill(
    byId("choices"),
    labels.map((label, index) => (!only || only.includes(index)) && choice(label, index, owners.get(index), acts)),
    only && make("button", { onclick: () => showPrompt(scene, acts) }, "All choices"),
    scene.step < scene.steps && [
      make("button.primary", { onclick: () => acts.step(null) }, "Back to the game"),
      scene.guest === null && make("button", { onclick: acts.rewind }, "Play on from here"),
    ],
    scene.ending && scene.guest === null && make("button.primary", { onclick: acts.again }, "Play again"),
  );
  if (only) byId("choices").firstChild.focus();
}

export function showHint(index) {
  for (const element of tiedTo(index)) element.classList.add("hinted");
  byId("choices").querySelector(".hinted")?.focus();
}

function showProposal({ proposal, view }, acts) {
  const answer = (text, agrees) => make("button", { onclick: () => acts.consent(agrees) }, text);
  const isAsked = proposal?.waiting.includes(view.seat);
  const text = proposal && `Player ${proposal.seat} asks to take back their last choice, and all that came after it.`;
  fill(byId("proposal"), text && make("p", text), isAsked && [answer("Agree", true), answer("Refuse", false)]);
}

/** Whose piece each choice names, if the choices name pieces of anyone but the chooser. */
function ownersOf({ zones, player }) {
  const owners = new Map();
  const visit = (zone, seat) => {
    for (const piece of zone.pieces) {
      for (const index of piece.choices ?? []) if (seat && owners.get(index) !== seat && (seat !== player || !owners.has(index))) owners.set(index, seat);
    }
  };
  for (const zone of zones) visit(zone, zone.seat);
  return [...owners.values()].some((seat) => seat !== player) ? owners : new Map();
}

function question({ view, seats, step, steps, ending, choosing, broken }) {
  if (step < steps) return `Looking back: ${step} of ${steps} choices made`;
  if (ending) return ending;
  if (broken) return "The game cannot go on";
  if (choosing) return `Player ${view.player}: ${view.question || "your choice"}`;
  if (seats[view.player - 1] !== "human") return `Player ${view.player} is thinking…`;
  return view.choices.length ? `Player ${view.player} can only pass` : `Waiting for Player ${view.player}`;
}

function choice(label, index, owner, acts) {
  const light = (on) => () => tiedTo(index).forEach((element) => element.classList.toggle("lit", on));
  const events = { onpointerenter: light(true), onpointerleave: light(false), onfocus: light(true), onblur: light(false) };
  const key = LETTERS[index] && make("kbd", { ariaHidden: "true" }, LETTERS[index]);
  const button = make("button.choice", { onclick: () => acts.pick([index]), ...events }, key, label);
  if (owner) button.dataset.owner = `Player ${owner}'s`;
  button.dataset.choices = index;
  return button;
}

const tiedTo = (index) => document.querySelectorAll(`[data-choices~="${index}"]`);
