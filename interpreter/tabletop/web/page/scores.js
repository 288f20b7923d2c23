// The strip that is always in view: who is playing, how they stand, and whom the game is waiting for.

import { byId, figure, fill, make, nameOf, spoken, titled, worded } from "./dom.js";

/** @typedef {import("./types.js").Scene} Scene */

/** @type {(scene: Scene, acts: import("./types.js").Acts) => void} */
export function showScores(scene, acts) {
  const { view } = scene;
  const seat = (/** @type {string} */ player, /** @type {number} */ index) => {
    const number = index + 1;
    const isOwn = player === "human" && number === view.seat;
    const element = make(
      "section.score",
      { ariaLabel: `Player ${number}'s score` },
      make("h3", nameOf(number)),
      make("span.who", scene.away.includes(number) ? "a bot for now" : player !== "human" ? `${player} bot` : isOwn && "you"),
      number === scene.guest && make("button.quiet", { onclick: () => acts.name(number) }, scene.names[number] ? "Rename" : "Give your name"),
      standingOf(scene, number) && make("span.standing", standingOf(scene, number)),
      figures(scene, number),
    );
    element.classList.toggle("to-move", scene.thinking.includes(number) && scene.step === scene.steps);
    return element;
  };
  const shared = figures(scene, null);
  fill(byId("scores"), scene.seats.map(seat), shared && make("section.score.common", { ariaLabel: "Shared figures" }, shared));
}

/** @type {(scene: Scene, number: number) => string} */
function standingOf({ view, at_once, thinking, seats, step, steps }, number) {
  if (view.result?.winners.includes(number)) return "winner";
  if (view.out.includes(number)) return "out";
  if (view.sitting_out.includes(number)) return "sitting out";
  return at_once && step === steps && seats[number - 1] === "human" ? (thinking.includes(number) ? "thinking" : "ready") : "";
}

/** What is on display, and then the tracks that have no key. @type {(scene: Scene, number: number | null) => [string, string, string][]} */
function facts({ view }, number) {
  const shown = view.shown.filter((each) => each.seat === number);
  const labels = shown.map(({ label }) => label.toLowerCase());
  const tracks = view.tracks.filter((each) => each.seat === number && each.key === null && !labels.includes(titled(each).toLowerCase()));
  return [
    ...shown.map((each) => /** @type {[string, string, string]} */ ([each.label, figure(each), ""])),
    ...tracks.map((each) => /** @type {[string, string, string]} */ ([titled(each), worded(spoken(each.value)), each.name])),
  ];
}

/** @type {(scene: Scene, number: number | null) => HTMLElement | false} */
function figures(scene, number) {
  const drawn = facts(scene, number).map(([label, value, track]) =>
    make(track ? "div" : ".shown", { title: track && scene.layout[track].description }, make("dt", label), make("dd", value)),
  );
  return drawn.length > 0 && make("dl.tracks", drawn);
}

/** For the result: each player's displays, or else their tracks that hold numbers; or else the table's. @param {Scene} scene */
export function scoresOf(scene) {
  const told = (/** @type {number | null} */ number) => {
    const numbers = facts(scene, number).filter(([, value]) => /^-?\d/.test(value));
    const shown = numbers.filter(([, , track]) => !track);
    return (shown.length ? shown : numbers).map(([label, value]) => `${label.toLowerCase()} ${value}`).join(", ");
  };
  return scene.seats.flatMap((_, index) => (told(index + 1) ? [`${nameOf(index + 1)}: ${told(index + 1)}`] : [])).join(" · ") || told(null);
}
