// The log, the timeline under it, and the errors above the table.

import { byId, fill, make, named } from "./dom.js";

/** @typedef {(scene: import("./types.js").Scene, acts: import("./types.js").Acts) => void} Drawing */

/** @type {Drawing} */
export function showLog({ log: told, skipped, step, steps }, acts) {
  const log = told.map(({ kind, text }) => ({ kind, text: named(text) }));
  fill(byId("latest"), log.findLast(({ kind }) => kind === "choice" || kind === "say")?.text);
  /** @type {(line: {kind: string, text: string}, index: number) => HTMLElement} */
  const line = ({ kind, text }, index) =>
    make(`li.${kind}`, make("button", { title: "Show the rule", onclick: () => acts.explain(skipped + index) }, text));
  const list = byId("log");
  // Only the lines that differ are made again, which keeps a long game quick.
  const rows = [...list.children];
  const kept = rows.findIndex((row, index) => row.dataset.line !== `${skipped + index}` || row.textContent !== log[index]?.text);
  for (const row of rows.slice(kept < 0 ? rows.length : kept)) row.remove();
  for (let index = list.children.length; index < log.length; index++) {
    list.appendChild(line(log[index], index)).dataset.line = skipped + index;
  }
  list.classList.toggle("cut", skipped > 0);
  list.scrollTop = list.scrollHeight;
  Object.assign(byId("step"), { max: steps, value: step });
  fill(byId("moment"), `${step} / ${steps}`);
  byId("back").disabled = step === 0;
  byId("forward").disabled = step === steps;
}

/** @type {Drawing} */
export function showProblems({ errors, warnings, broken, failure }, acts) {
  const quoted = (/** @type {string[]} */ texts) => texts.map((text) => make("pre", text));
  const open = byId("problems").querySelector("details")?.open;
  fill(
    byId("problems"),
    errors.length > 0 && make(".error", make("h2", "The rules have errors. This is the last good game."), quoted(errors)),
    broken &&
      make(
        ".error",
        make("h2", broken),
        failure ? quoted([failure]) : make("button", { onclick: acts.seeAll }, "Show where, in the designer's view"),
      ),
    warnings.length > 0 &&
      make("details.warning", { open }, make("summary", `Warnings (${warnings.length})`), quoted(warnings)),
  );
}
