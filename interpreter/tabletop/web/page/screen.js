// What this page is looking at, and keeping it up to date.

import { open } from "./dialogs.js";
import { byId, fill, make, worded } from "./dom.js";
import { showLog, showProblems } from "./log.js";
import { showPrompt } from "./prompt.js";
import { ask, Refusal } from "./server.js";
import { showCurtain, showTable } from "./table.js";

export const DESIGNER = "designer";
export const WHOEVER_PLAYS = "playing";

const remembered = JSON.parse(sessionStorage.getItem("view")) ?? {};

export const screen = {
  scene: null,
  view: remembered.view ?? WHOEVER_PLAYS, // or a seat, or DESIGNER
  human: remembered.human ?? true, // whether a person had that seat when it was picked
  detail: false,
  seated: null, // who has the screen, while several people share it
  step: null, // how many choices in, while looking back
  acts: null,
};

const LONGEST_UNDRAWN = 400; // milliseconds

let advancing = null;
let latest = 0;
let timer = 0;

/** Who is asking, as the server wants it. */
export const viewer = () => ({ view: screen.view === WHOEVER_PLAYS ? screen.seated : screen.view, human: screen.human });
export const notify = (text) => fill(byId("notice"), text);

/** A reload keeps it, so that it shows nobody another's hand. */
export function setView(view) {
  const human = typeof view !== "number" || screen.scene.seats[view - 1] === "human";
  Object.assign(screen, { view, human, seated: null });
  sessionStorage.setItem("view", JSON.stringify({ view, human }));
}

export async function refresh() {
  const ticket = ++latest;
  const scene = await ask("scene", { ...viewer(), step: screen.step, detail: screen.detail });
  if (ticket !== latest) return;
  if (scene.revision !== screen.scene?.revision || scene.view?.seat !== screen.scene.view?.seat) notify(scene.notice);
  if (scene.step === scene.steps) screen.step = null;
  if (typeof screen.view === "number" && scene.view?.seat !== screen.view) setView(WHOEVER_PLAYS);
  screen.scene = { ...scene, faces: new Map(scene.faces?.map((face) => [face.name, face])) };
  draw(screen.scene, screen.acts);
}

/** Asks for a change to the game as this page last saw it. The server's news of it then redraws the page. */
export async function change(route, request = {}) {
  screen.step = null;
  const whole = { ...viewer(), revision: screen.scene.revision, ...request };
  const doubt = await ask(route, whole);
  if (!doubt) return;
  if (await open("Take back another player's move?", make("p", doubt.question), "Take it back")) await ask(route, { ...whole, sure: true });
  else await refresh();
}

/** Tells the user of whatever goes wrong in an action. */
export function guarded(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      notify(error instanceof Refusal ? error.message : "The server did not answer.");
      if (!(error instanceof Refusal)) console.error(error);
    }
  };
}

function draw(scene, acts) {
  const humans = scene.seats.flatMap((name, index) => (name === "human" ? [index + 1] : []));
  const isShared = scene.guest === null && screen.view === WHOEVER_PLAYS && humans.length > 1;
  const isAnothers = humans.includes(scene.player) && scene.player !== screen.seated && screen.step === null;
  const heir = isShared && (isAnothers ? scene.player : !scene.view && humans[0]);
  fill(byId("zoom"));
  showHeader(scene, heir);
  showProblems(scene, acts);
  document.body.classList.toggle("curtained", Boolean(heir));
  clearTimeout(timer);
  if (heir) {
    for (const id of ["log", "choices", "question"]) fill(byId(id));
    if (screen.seated) byId("dialog").close();
    notify(scene.notice); // and not the last person's hint
    screen.seated = null;
    showCurtain(heir, guarded(() => ((screen.seated = heir), refresh())));
  } else {
    showPrompt(scene, acts);
    showLog(scene, acts);
    showTable(scene, acts);
    const pace = Number(byId("pace").value);
    if (scene.automatic) timer = setTimeout(guarded(() => advance(pace === 0)), pace);
  }
  document.body.dataset.revision = scene.revision;
}

function advance(all) {
  const asked = ask("advance", { ...viewer(), revision: screen.scene.revision, all });
  advancing = Promise.race([asked.catch(() => {}), new Promise((resume) => setTimeout(resume, LONGEST_UNDRAWN))]);
  return asked;
}

/** A run of quick choices by bots is drawn once, at its end. */
export async function catchUp(revision) {
  await advancing;
  if (revision !== screen.scene?.revision) await refresh();
}

function showHeader(scene, isCurtained) {
  document.title = scene.title;
  fill(byId("title"), scene.title).title = scene.settings;
  fill(byId("phases"), !isCurtained && scene.view.phases.map((name) => make("li", worded(name))));
  const views = [
    [WHOEVER_PLAYS, "Player's view"],
    ...scene.seats.map((_, index) => [index + 1, `Only Player ${index + 1}`]),
    [DESIGNER, "Designer's view"],
  ];
  const menu = byId("view");
  if (menu.length !== views.length) fill(menu, views.map(([value, text]) => make("option", { value }, text)));
  menu.value = screen.view;
  for (const id of ["save", "example"]) byId(id).disabled = Boolean(isCurtained);
  for (const element of document.querySelectorAll(".hosts")) element.hidden = scene.guest !== null;
  byId("note").hidden = !scene.shared || Boolean(isCurtained);
  byId("links").hidden = !scene.links;
  byId("undo").disabled = !scene.can_undo;
  byId("hint").disabled = !scene.choosing;
}
