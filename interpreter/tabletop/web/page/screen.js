// What this page is looking at, and keeping it up to date.

import { open } from "./dialogs.js";
import { byId, fill, make, named, nameOf, setNames, worded } from "./dom.js";
import { showLog, showProblems } from "./log.js";
import { selection, showPrompt } from "./prompt.js";
import { showScores } from "./scores.js";
import { ask, insist, place, Refusal } from "./server.js";
import { showCurtain, showTable } from "./table.js";

/** @typedef {import("./types.js").Scene} Scene */

export const DESIGNER = "designer";
export const WHOEVER_PLAYS = "playing";
const ONLOOKER = "onlooker";

const [game, fork, step, firstView] = place;
const remembered = game ? { view: firstView === DESIGNER ? DESIGNER : ONLOOKER } : JSON.parse(sessionStorage.getItem("view") ?? "{}");

export const screen = {
  scene: /** @type {Scene} */ (/** @type {unknown} */ (null)),
  /** @type {string | number | undefined} a seat, or one of the views above */
  view: remembered.view,
  human: remembered.human ?? true, // whether a person had that seat when it was picked
  detail: false,
  /** @type {number | null} who has the screen, while several people share it */
  seated: null,
  /** @type {number | null} how many choices in, while looking back */
  step: step ? Number(step) : null,
  acts: /** @type {import("./types.js").Acts} */ ({}),
};

// In milliseconds
const LONGEST_UNDRAWN = 400;
const BEFORE_THE_CURTAIN = 4000;
const BEFORE_ASKING_AGAIN = 2000;

/** @type {Promise<unknown> | null} */
let advancing = null;
let latest = 0;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let timer;
/** @type {typeof timer} */
let curtainTimer;

/** Who is asking, and about which game, as the server wants it. */
export const viewer = () => ({
  view: screen.view === WHOEVER_PLAYS ? screen.seated : (screen.view ?? ONLOOKER),
  human: screen.human,
  ...(game && { game, fork: fork ? Number(fork) : null }),
});

/** @param {string} text */
export const notify = (text) => fill(byId("notice"), named(text));

/** A reload keeps it, so that it shows nobody another's hand. @param {string | number} view */
export function setView(view) {
  const human = typeof view !== "number" || screen.scene.seats[view - 1] === "human";
  Object.assign(screen, { view, human, seated: null });
  if (!game) sessionStorage.setItem("view", JSON.stringify({ view, human }));
}

/** @returns {Promise<void>} */
export async function refresh() {
  const ticket = ++latest;
  const scene = await insist("scene", { ...viewer(), step: screen.step, detail: screen.detail });
  if (ticket !== latest || !scene) return;
  // The designer of a shared table begins as an onlooker, since they may be playing by a seat's link too.
  screen.view ??= scene.shared ? ONLOOKER : WHOEVER_PLAYS;
  if (!screen.scene && screen.view === WHOEVER_PLAYS && scene.view?.seat === 0) return refresh();
  setNames(scene.names);
  const earlier = screen.scene;
  if (scene.revision !== earlier?.revision || scene.view?.seat !== earlier.view?.seat) notify(scene.notice);
  if (scene.moment !== earlier?.moment) Object.assign(selection, { only: null, isListed: false, hinted: null });
  if (scene.step === scene.steps) screen.step = null;
  if (typeof screen.view === "number" && scene.view?.seat !== screen.view) setView(scene.shared ? ONLOOKER : WHOEVER_PLAYS);
  screen.scene = { ...scene, faces: new Map(scene.faces?.map((/** @type {import("./types.js").Face} */ face) => [face.name, face])) };
  draw(earlier);
}

/** Asks for a change to the game as this page last saw it. @type {(route: string, request?: object, send?: typeof ask) => Promise<void>} */
export async function change(route, request = {}, send = ask) {
  screen.step = null;
  const whole = { ...viewer(), moment: screen.scene.moment, ...request };
  const doubt = await send(route, whole);
  const question = doubt && make("p", named(doubt.question));
  if (doubt && (await open("Take back another player's move?", question, "Take it back"))) await ask(route, { ...whole, sure: true });
  await refresh();
}

/** Tells the user of whatever goes wrong in an action. @type {(action: (...given: any[]) => unknown) => (...given: any[]) => Promise<void>} */
export function guarded(action) {
  return async (...given) => {
    try {
      await action(...given);
    } catch (error) {
      notify(error instanceof Refusal ? error.message : "That did not reach the table. Try again.");
    }
  };
}

/** Who should have a shared screen next; or 0. @param {Scene} scene */
function heirOf(scene) {
  const humans = scene.seats.flatMap((name, index) => (name === "human" && !scene.away.includes(index + 1) ? [index + 1] : []));
  if (scene.guest !== null || scene.past || screen.view !== WHOEVER_PLAYS || humans.length < 2) return 0;
  const waiting = screen.step === null ? scene.thinking.filter((seat) => humans.includes(seat)) : [];
  return waiting.length && !waiting.includes(screen.seated ?? 0) ? waiting[0] : scene.view ? 0 : humans[0];
}

function dropCurtain() {
  screen.seated = null;
  return refresh();
}

/** @param {Scene | null} earlier */
function draw(earlier) {
  const { scene, acts } = screen;
  const heir = heirOf(scene);
  // Whoever has just moved sees what that did, unless the game was taken back or is another one.
  const hasMovedOn = scene.view && screen.seated && scene.moment.split(".")[0] === earlier?.moment.split(".")[0];
  const isCurtained = Boolean(heir) && !hasMovedOn;
  fill(byId("zoom"));
  showHeader(scene, isCurtained);
  showProblems(scene, acts);
  document.body.classList.toggle("curtained", isCurtained);
  clearTimeout(timer);
  clearTimeout(curtainTimer);
  selection.handOver = heir && !isCurtained ? { to: heir, act: guarded(dropCurtain) } : null;
  if (isCurtained) {
    for (const id of ["log", "choices", "question", "hand", "scores", "latest", "proposal"]) fill(byId(id));
    if (earlier?.view) byId("dialog").close();
    notify(scene.notice); // and not the last person's hint
    screen.seated = null;
    showCurtain(heir, guarded(() => ((screen.seated = heir), refresh())));
  } else {
    showScores(scene, acts);
    showLog(scene, acts);
    showTable(scene, acts, () => showPrompt(scene, acts));
    const hasNewTrick = scene.trick && JSON.stringify(scene.trick) !== JSON.stringify(earlier?.trick);
    const pace = Number(byId("pace").value);
    if (scene.automatic) timer = setTimeout(advance, pace * (hasNewTrick ? 3 : 1), pace === 0);
    if (heir) curtainTimer = setTimeout(guarded(dropCurtain), BEFORE_THE_CURTAIN);
  }
  document.body.dataset.revision = `${scene.revision}`;
}

/** If the table cannot be reached for long, `follow` finds that out, and draws the page afresh once it can. @param {boolean} all */
function advance(all, isLastTry = false) {
  const { revision } = screen.scene;
  const asked = insist("advance", { ...viewer(), revision, all }).catch(() => {
    if (!isLastTry && revision === screen.scene.revision) timer = setTimeout(advance, BEFORE_ASKING_AGAIN, all, true);
  });
  advancing = Promise.race([asked, new Promise((resume) => setTimeout(resume, LONGEST_UNDRAWN))]);
}

/** A run of quick choices by bots is drawn once, at its end. @type {(revision: number, isAfresh: boolean) => Promise<void>} */
export async function catchUp(revision, isAfresh) {
  await advancing;
  if (isAfresh || revision !== screen.scene.revision) await refresh();
}

/** @type {(scene: Scene, isCurtained: boolean) => void} */
function showHeader(scene, isCurtained) {
  document.title = scene.past ? `${scene.title}: an earlier game` : scene.title;
  fill(byId("title"), document.title).title = scene.settings;
  fill(byId("phases"), !isCurtained && scene.view.phases.map((name) => make("li", worded(name))));
  const views = [
    ...(scene.past ? [] : [[WHOEVER_PLAYS, "Player's view"]]),
    ...scene.seats.map((_, index) => [index + 1, `Only ${nameOf(index + 1)}`]),
    [ONLOOKER, "Onlooker's view"],
    [DESIGNER, "Designer's view"],
  ];
  const menu = byId("view");
  if (menu.textContent !== views.map(([, text]) => text).join("")) fill(menu, views.map(([value, text]) => make("option", { value }, text)));
  menu.value = screen.view;
  for (const id of ["save", "example"]) byId(id).disabled = isCurtained;
  for (const element of /** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".hosts"))) {
    element.hidden = scene.guest !== null || (scene.past && element.matches(".live"));
  }
  byId("note").hidden = !scene.shared || isCurtained;
  byId("links").hidden = byId("games").hidden = !scene.links;
  byId("undo").hidden = byId("hint").hidden = scene.past || scene.guest === 0;
  byId("undo").disabled = !scene.can_undo;
  byId("hint").disabled = !scene.choosing;
}
