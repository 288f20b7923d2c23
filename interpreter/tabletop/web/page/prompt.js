// The question, and a lettered button for each choice.

import { byId, fill, make } from "./dom.js";

export const LETTERS = "abcdefghijklmnopqrstuvwxyz";

const STILL_COMPILING = " (slowly, until the game machine is compiled)";

/** With `only`, just those choices are listed, as after a click on a card that can do several things. */
export function showPrompt(scene, acts, only = null) {
  fill(byId("question"), question(scene));
  byId("prompt").classList.toggle("over", Boolean(scene.ending));
  const labels = scene.choosing ? scene.view.choices : [];
  fill(
    byId("choices"),
    labels.map((label, index) => (!only || only.includes(index)) && choice(label, index, acts)),
    only && make("button", { onclick: () => showPrompt(scene, acts) }, "All choices"),
    scene.step < scene.steps && [
      make("button.primary", { onclick: () => acts.step(null) }, "Back to the game"),
      make("button", { onclick: acts.rewind }, "Play on from here"),
    ],
    scene.ending && make("button.primary", { onclick: acts.again }, "Play again"),
  );
  if (only) byId("choices").firstChild.focus();
}

export function showHint(index) {
  for (const element of tiedTo(index)) element.classList.add("hinted");
  byId("choices").querySelector(".hinted")?.focus();
}

function question({ view, seats, step, steps, ending, choosing, broken, compiled }) {
  if (step < steps) return `Looking back: ${step} of ${steps} choices made`;
  if (ending) return ending;
  if (broken) return "The game cannot go on";
  if (choosing) return `Player ${view.player}: ${view.question || "your choice"}`;
  if (seats[view.player - 1] !== "human") return `Player ${view.player} is thinking…${compiled ? "" : STILL_COMPILING}`;
  return view.choices.length ? `Player ${view.player} can only pass` : `Waiting for Player ${view.player}`;
}

function choice(label, index, acts) {
  const light = (on) => () => tiedTo(index).forEach((element) => element.classList.toggle("lit", on));
  const events = { onpointerenter: light(true), onpointerleave: light(false), onfocus: light(true), onblur: light(false) };
  const key = LETTERS[index] && make("kbd", { ariaHidden: "true" }, LETTERS[index]);
  const button = make("button.choice", { onclick: () => acts.pick([index]), ...events }, key, label);
  button.dataset.choices = index;
  return button;
}

const tiedTo = (index) => document.querySelectorAll(`[data-choices~="${index}"]`);
