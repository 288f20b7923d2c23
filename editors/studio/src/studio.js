// Opens the project that the address names, or else the first screen.

import { byId, dialog, fill, make } from "./dom.js";
import { showFiles } from "./files.js";
import { showHome } from "./home.js";
import { host } from "./host.js";
import { Jobs } from "./jobs.js";
import { share, showKeeping } from "./keeping.js";
import { Project } from "./project.js";
import { Python } from "./python.js";
import { openStore, readAll, write } from "./store.js";

const PANELS = ["play", "test", "review", "commands", "guide"];

// A page opens one project only, so its Python never holds another's files.
const python = new Python();
python.start();
let isOpen = false;

/** @param {string} panel */
function showPanel(panel) {
  document.body.dataset.side = panel === "edit" ? "edit" : "panel";
  if (panel === "edit") return;
  for (const id of PANELS) byId(id).hidden = id !== panel;
  for (const id of PANELS) byId(`to-${id}`).ariaPressed = id === panel;
  if (panel === "guide" && !byId("manual").src) byId("manual").src = "manual/docs/tutorial.html";
}

/** Each command in the manual gets a button that runs it. @param {Jobs} jobs */
function addRunButtons(jobs) {
  for (const block of byId("manual").contentDocument.querySelectorAll("pre:has(.language-console)")) {
    const lines = [...block.textContent.matchAll(/^\$ (run-ruleset (?!new|play|serve|print).*)$/gm)].map((found) => found[1]);
    block.before(...lines.slice(0, 1).map((line) => make("button.run", { onclick: () => (showPanel("commands"), jobs.command(line)) }, "Run this")));
  }
}

/** @param {string} id */
async function open(id, panel = "play") {
  if (isOpen) return;
  isOpen = true;
  const [project, [game]] = await Promise.all([Project.open(id), readAll("games", id)]);
  if (!project) return ((isOpen = false), showHome(open));
  if (location.hash !== `#${id}`) history.pushState(null, "", `#${id}`);
  python.files = () => new Map([...[...project.files].map(([path, bytes]) => /** @type {const} */ ([`project/${path}`, bytes])), ...project.bots]);
  [byId("home").hidden, byId("bench").hidden] = [true, false];

  const keepGame = (/** @type {string} */ saved) => write((store) => store("games").put({ project: id, saved })).catch(() => {});
  const sit = host(python.ask.bind(python), project.header.main, game?.saved, keepGame);
  /** @type {unknown} */
  let followed;
  const follow = async () => {
    if (followed === (followed = `${project.editedAt} ${[...project.bots.keys()]}`)) return;
    const refusal = await sit();
    byId("table").hidden = Boolean(refusal);
    fill(byId("no-table"), refusal && [make("h2", "The game starts once the rules have no errors."), make("pre", refusal)]);
  };
  byId("table").src = "table.html";
  showPanel(panel);
  showKeeping(project);
  // The editor has a Python of its own, so neither waits for the other. The table's starts first.
  const drawn = follow();
  const goTo = showFiles(project, Object.assign(new Python(), { files: python.files }), follow, drawn);
  const jobs = new Jobs(project, python.files, goTo);
  for (const each of ["edit", ...PANELS]) byId(`to-${each}`).onclick = () => showPanel(each);
  byId("share").onclick = () => share(project, python, jobs);
  byId("manual").onload = () => addRunButtons(jobs);
  drawn.then(() => navigator.serviceWorker?.register("offline.js"));
}

addEventListener("hashchange", () => location.reload());
try {
  await openStore();
  await (location.hash ? open(location.hash.slice(1)) : showHome(open));
} catch (error) {
  const isLater = error instanceof DOMException && error.name === "VersionError";
  const advice = isLater ? "Your projects were stored by a later studio. Close all its tabs, and open it again." : "The studio needs this browser to let it store your work.";
  dialog("The studio cannot start", [make("p", advice), make("pre", `${error}`)]);
}
