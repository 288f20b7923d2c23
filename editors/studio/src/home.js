// The first screen: your projects, and the games to start from.

import { importProject } from "./archive.js";
import { byId, dialog, fill, make, onDrop, pickFiles } from "./dom.js";
import { encode, Project } from "./project.js";
import { readAll } from "./store.js";

/** @typedef {import("./types.js").Game} Game */

const FIRST = ["carrion.rules", "titans.rules"];

/** @param {(id: string, panel?: string) => void} open */
export async function showHome(open) {
  /** @type {[import("./types.js").Header[], Game[]]} */
  const [own, games] = await Promise.all([readAll("projects"), fetch("games.json").then((response) => response.json())]);
  const freeName = (/** @type {string} */ title, number = 1) => {
    while (own.some(({ name }) => name === (number > 1 ? `${title} ${number}` : title))) number++;
    return number > 1 ? `${title} ${number}` : title;
  };
  const begin = async (/** @type {Game} */ { title, main, files }, /** @type {string} */ panel) =>
    open(await Project.create(freeName(title), main, Object.entries(files).map(([path, text]) => [path, encode(text)])), panel);
  const remove = async (/** @type {import("./types.js").Header} */ { id, name }) => {
    const warning = make("p", "Its files and all their earlier versions go for good. Any zip that you have downloaded stays.");
    if (await dialog(`Delete “${name}”?`, warning, "Delete it")) await Project.erase(id).then(() => showHome(open));
  };
  const bring = (/** @type {File[]} */ files) => importProject(files).then(open, (error) => dialog("That did not open", make("p", error.message)));

  const starter = /** @type {Game} */ (games.find(({ main }) => main === "starter.rules"));
  const duel = { ...starter, title: "Duel", main: "duel.rules", files: { "duel.rules": starter.files[starter.main].replace(/^game ".*"/m, 'game "Duel"') } };
  byId("tutorial").onclick = () => begin(duel, "guide");
  byId("import").onclick = () => pickFiles("", bring);
  onDrop(bring);
  byId("own").hidden = !own.length;
  own.sort((a, b) => a.name.localeCompare(b.name));
  fill(byId("projects"), own.map((each) =>
    make("li", make("button.tile", { onclick: () => open(each.id) }, make("b", each.name), make("span", each.main)), make("button.quiet", { ariaLabel: `Delete ${each.name}`, onclick: () => remove(each) }, "Delete")),
  ));
  games.sort((a, b) => Number(FIRST.includes(b.main)) - Number(FIRST.includes(a.main)) || a.title.localeCompare(b.title));
  fill(byId("games"), games.map((each) => make("li", make("button.tile", { onclick: () => begin(each, "play") }, make("b", each.title), make("span", each.about)))));
  byId("home").hidden = false;
}
