// Saying how safe the work is, bringing back earlier versions, and handing the project out.

import { download, downloadZip, nameOf } from "./archive.js";
import { byId, dialog, fill, make, when } from "./dom.js";
import { decode } from "./project.js";
import { sharedPage } from "./share.js";

/** @typedef {import("./project.js").Project} Project */

/** @type {(project: Project) => void} */
export function showKeeping(project) {
  let isLasting = false;
  const say = () => {
    const onlyHere = `The only copy is in this browser${isLasting ? "" : ", which may clear it"}. Download one to be safe.`;
    const kept = project.header.downloaded >= project.editedAt ? "Saved, and downloaded." : `Saved. ${onlyHere}`;
    fill(byId("kept"), project.trouble ? `NOT SAVED. Click Download now. (${project.trouble})` : project.unkept.size ? `Saving… ${onlyHere}` : kept);
    byId("kept").classList.toggle("refusal", Boolean(project.trouble));
    if (document.activeElement !== byId("name")) byId("name").value = project.header.name;
    document.title = `${project.header.name} · Studio`;
  };
  navigator.storage?.persist().then((granted) => ((isLasting = granted), say()));
  for (const event of ["change", "kept"]) project.addEventListener(event, say);
  say();
  byId("name").oninput = () => byId("name").value.trim() && project.describe({ name: byId("name").value.trim() });
  byId("download").onclick = () => downloadZip(project);
  byId("versions").onclick = () => showVersions(project);
}

/** The first line that an edit changed. @type {(project: Project, edit: import("./types.js").Edit) => string} */
function gist({ edits }, edit) {
  const before = edits.findLast(({ at, path }) => path === edit.path && at < edit.at)?.bytes;
  if (!edit.bytes || !before) return `${edit.path} ${edit.bytes ? "added" : "taken out"}`;
  const [old, now] = [before, edit.bytes].map((each) => decode(each)?.split("\n") ?? []);
  const at = now.findIndex((line, index) => line !== old[index]);
  const change = now.length - old.length;
  return at < 0 ? edit.path : `${edit.path}:${at + 1}${change ? ` (${change > 0 ? "+" : ""}${change} lines)` : ""}  ${now[at].trim().slice(0, 60)}`;
}

/** @param {Project} project */
function showVersions(project) {
  const entries = [...Map.groupBy(project.edits, ({ at }) => at)].reverse().map(([at, edits], index, all) =>
    make(
      "li",
      make("div", make("b", when(at)), make("code", index === all.length - 1 ? "As it began" : edits.slice(0, 3).map((each) => gist(project, each)).join("\n"))),
      index ? make("button", { onclick: () => project.bringBack(at) }, "Bring back") : make("span", "Now"),
    ),
  );
  dialog("Versions", [make("p", "Bringing one back loses nothing: what you have now stays in this list."), make("ol.versions", entries)]);
}

/** @type {(project: Project, python: import("./python.js").Python, jobs: import("./jobs.js").Jobs) => Promise<unknown>} */
export async function share(project, python, jobs) {
  const { main } = project.header;
  const all = python.files();
  const { result, refusal } = await python.ask("playing.contents", { main });
  if (refusal) return dialog("Mend the rules first", make("pre", refusal));
  const about = make("p", "This makes one file that plays your game in any browser, with no network. Whoever has it can read your rules.");
  const untrained = !result.bot && make("p", "No bot has been trained for the rules as they are now. That takes a few minutes. Without it, a simple bot plays.");
  const answer = await dialog(`Share ${result.title}`, [about, untrained], ...(result.bot ? ["Make the file"] : ["Train a bot first", "Use the simple bot"]));
  if (answer === "Train a bot first") {
    const trouble = await jobs.train();
    return trouble ? dialog("The bot was not trained", make("pre", trouble)) : share(project, python, jobs);
  }
  const files = [...all].filter(([path]) => path.startsWith("project/") && result.files.includes(path.replace("project/", "")));
  if (result.bot) files.push([`cache/bots/${result.bot.name}`, Uint8Array.from(result.bot.bytes)]);
  if (answer) download(`${nameOf(project)}.html`, await sharedPage(main, files));
}
