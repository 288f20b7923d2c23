// The designer's list of the games that were played at this table, and how people's play differs from the bots'.

import { open } from "./dialogs.js";
import { fill, listed, make, named } from "./dom.js";
import { ask, key } from "./server.js";

/** @typedef {import("./types.js").Game} Game */

/** @param {number} seconds */
const lasting = (seconds) => (seconds < 90 ? `${Math.round(seconds)} s` : `${Math.round(seconds / 60)} min`);

/** It opens in a tab of its own, so the table plays on. The game that is being played opens with its secrets hidden.
 * @type {(game: string, isLive: boolean, text: string, line?: number, step?: number) => HTMLElement} */
export function linkTo(game, isLive, text, line, step) {
  const href = `#${[key, game, line ?? "", step ?? "", isLive ? "" : "designer"].join("/")}`;
  return make("a", { href, target: "_blank", rel: "noopener" }, text);
}

/** @param {string} live the name of the game that is being played */
export async function showGames(live) {
  /** @type {{games: Game[]}} */
  const { games } = await ask("games");
  const beside = make(".rules", games.length > 0 && make("p", "Asking the bots…"));
  const entry = (/** @type {Game} */ game) =>
    make(
      "li",
      make("p", linkTo(game.name, game.name === live, game.when), ` ${listed(game.players)}`),
      make("p", make("b", named(game.result, game.names)), ` · ${game.choices} choices · ${lasting(game.seconds)}`),
      game.notes.map(({ step, line, text, who, undone }) =>
        make("p.noted", linkTo(game.name, game.name === live, `After choice ${step}`, line, step), `${undone ? ", later taken back" : ""}, ${who}: ${text}`),
      ),
    );
  open("The games at this table", [games.length ? make("ol.games", games.map(entry)) : make("p", "Nobody has played yet."), beside]);
  if (games.length) fill(beside, comparison(await ask("bots")));
}

/** @type {(rows: (string | number)[][]) => HTMLElement} */
const table = (rows) => make("table", rows.map((row, at) => make("tr", row.map((cell, column) => make(at && column ? "td" : "th", `${cell}`)))));

/** @param {import("./types.js").Comparison} found */
function comparison({ bot, games, asked, seconds_a_choice, uses, people, bots }) {
  const lengths = people && bots && [
    ["", "People", "Bots"],
    ["Games", games, bots.games],
    ["Turns a game", Math.round(people.turns), Math.round(bots.turns)],
    ["Choices a game", Math.round(people.choices), Math.round(bots.choices)],
    ["Time a game", lasting(people.seconds), "–"],
    ["Time a turn", lasting(people.seconds_a_turn), "–"],
  ];
  return [
    make("h3", `Beside the ${bot} bot`),
    lengths ? table(lengths) : make("p", "No game has been finished under the rules as they are now."),
    seconds_a_choice !== null && make("p", `A person usually took ${lasting(seconds_a_choice)} over a choice.`),
    make("p", `The bot was asked what it would have done at ${asked} of the people's choices.`, !uses.length && " So far, no card or action is clearly used more or less. That may take many games to show."),
    uses.length > 0 && table([["Used far more or less", "By people", "By the bot"], ...uses]),
    bot !== "learned" && make("p.tip", "This is a simple bot. For a better one, type “run-ruleset train” and your rule file's name."),
  ];
}
