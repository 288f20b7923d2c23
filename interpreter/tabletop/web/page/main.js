// What the buttons and keys do.

import * as dialogs from "./dialogs.js";
import { byId, make } from "./dom.js";
import { linkTo, showGames } from "./evening.js";
import { keepNote, sendNotes } from "./notes.js";
import { listenForPointing } from "./pointing.js";
import { LETTERS, selection, showPrompt } from "./prompt.js";
import { catchUp, change, DESIGNER, guarded, notify, refresh, screen, setView, viewer, WHOEVER_PLAYS } from "./screen.js";
import { ask, follow, insist, place, Refusal } from "./server.js";
import { arrange } from "./table.js";

const LOST = "The table cannot be reached. This page will follow as soon as it can.";
const RESTING = "This page is resting. Touch it, and it will catch up.";

/** @type {number | null} the seat that has agreed to it */
let peeking = null;
let queue = Promise.resolve();
let queued = 0;

/** One after another, so that a click is not lost while the last is on its way. @param {() => Promise<unknown>} action */
function inTurn(action) {
  queued++;
  return (queue = queue.then(guarded(action)).finally(() => queued--));
}

/** The seed and the rule behind a line can give hidden things away, so a seat's page asks before it fetches them.
 * @type {(route: string, request?: object) => Promise<any>} */
async function peek(route, request) {
  const warning = make("p", "This can give away things that your seat does not know.");
  const { seat } = screen.scene.view;
  if (seat !== null && seat !== peeking && !(await dialogs.open("Look behind the game?", warning, "Go on"))) return null;
  peeking = seat ?? peeking;
  return ask(route, { ...viewer(), view: DESIGNER, step: screen.step, ...request });
}

/** @type {(route: string, request?: object) => Promise<void>} */
async function afresh(route, request) {
  notify("");
  screen.seated = null;
  await change(route, request);
}

const redraw = () => screen.scene?.view && !document.body.matches(".curtained") && arrange(() => showPrompt(screen.scene, acts));

/** A click that came before the last was answered counts if only this person's own picks lie between, and the question is the same.
 * @param {number} index */
function choose(index) {
  const [clicked, before] = [screen.scene, queued];
  return inTurn(async () => {
    const { scene } = screen;
    const isStillAsked = scene.choosing && scene.view.question === clicked.view.question && scene.view.seat === clicked.view.seat;
    const carriesOver = before > 0 && isStillAsked && scene.steps - clicked.steps <= before;
    const choice = scene.view?.choices.indexOf(clicked.view.choices[index]) ?? -1;
    notify("");
    try {
      if (choice >= 0 && (scene.moment === clicked.moment || carriesOver)) await change("choose", { choice }, insist);
    } finally {
      for (const element of document.querySelectorAll(".sent")) element.classList.remove("sent");
    }
  });
}

/** @type {Record<string, (...given: any[]) => unknown>} */
const actions = {
  pick: (choices, isListed = false) => (choices.length > 1 ? actions.select(choices, isListed) : choose(choices[0])),
  select: (only, isListed = false) => (Object.assign(selection, { only, isListed }), showPrompt(screen.scene, acts), setTimeout(redraw)),
  deselect: () => actions.select(null),
  listAll: () => actions.select(selection.only, true),
  async hint() {
    const { moment } = screen.scene;
    notify("Thinking…");
    const { choice } = await ask("hint", { ...viewer(), moment });
    if (moment !== screen.scene.moment || !screen.scene.choosing) return;
    notify(`Hint: ${screen.scene.view.choices[choice]}`);
    selection.hinted = choice;
    actions.deselect();
  },
  async step(step) {
    screen.step = step === null ? null : Math.max(0, Math.min(step, screen.scene.steps));
    await refresh();
  },
  async look(view) {
    setView(Number(view) || view);
    await refresh();
  },
  async explain(line) {
    if (screen.scene.guest !== null) return;
    const source = await peek("cause", { line, seat: screen.scene.view.seat, detail: screen.detail });
    if (source) dialogs.showSource(source);
  },
  async example() {
    const example = await peek("example");
    if (example) await dialogs.showExample(example.text);
  },
  async save() {
    const replay = await peek("replay");
    if (!replay) return;
    const href = URL.createObjectURL(new Blob([replay.text], { type: "application/json" }));
    make("a", { href, download: replay.name }).click();
  },
  async open() {
    const text = await byId("file").files[0]?.text();
    byId("file").value = "";
    if (text === undefined) return;
    if (!screen.scene.shared) return afresh("open", { text });
    const { game } = await ask("open", { text });
    dialogs.open("The table plays on", make("p", linkTo(game, false, "Look at that game in a new tab")));
  },
  async start() {
    const request = await dialogs.askForNewGame(screen.scene);
    if (request) await afresh("new", request);
  },
  async note() {
    const { game, line, step } = screen.scene;
    const about = { ...viewer(), game, line, step };
    const text = await dialogs.askForNote();
    if (!text) return;
    keepNote({ ...about, text });
    notify(await sendNotes());
  },
  async name(seat) {
    const text = await dialogs.askForName(screen.scene.names[seat]);
    if (text !== undefined) await change("name", { seat, text }, insist);
  },
  async players() {
    const { names, away } = screen.scene;
    for (const { seat, text, isAway } of await dialogs.askAboutPlayers(screen.scene)) {
      if (text !== (names[seat] ?? "")) await change("name", { seat, text }, insist);
      if (isAway !== away.includes(seat)) await actions.away(seat, isAway);
    }
  },
  away: (seat, away) => change("away", { seat, away }, insist),
  rules: async () => dialogs.showRules(screen.scene.title, await ask("rules")),
  links: () => dialogs.showLinks(screen.scene.links ?? {}),
  games: () => showGames(screen.scene.game),
  consent: (proposal, agrees) => change("consent", { proposal, agrees }, insist),
  again: () => afresh("new"),
  undo: () => inTurn(async () => (notify(""), screen.scene.can_undo && change("undo"))),
  rewind: () => change("rewind", { step: screen.step }),
  seeAll: () => actions.look(DESIGNER),
  inspect: (piece) => dialogs.showPiece(piece, screen.scene.faces.get(piece.name)),
  zoom: (element, piece) => dialogs.zoomOn(element, piece, screen.scene.faces.get(piece.name)),
  browse: (zone) => dialogs.showZone(zone, screen.scene),
  menu: () => (document.body.classList.toggle("with-menu"), redraw()),
  story: () => (document.body.classList.toggle("with-log"), (byId("log").scrollTop = byId("log").scrollHeight)),
};
const acts = (screen.acts = Object.fromEntries(Object.entries(actions).map(([name, act]) => [name, guarded(act)])));
const stepBy = (/** @type {number} */ change) => acts.step((screen.step ?? screen.scene.steps) + change);

/** @type {(id: string, act: (control: any) => unknown) => void} */
const onChange = (id, act) => void (byId(id).onchange = () => (byId(id).blur(), act(byId(id))));

for (const name of ["hint", "undo", "save", "example", "rules", "note", "links", "games", "players", "menu", "story"]) byId(name).onclick = () => acts[name]();
byId("latest").onclick = byId("shut").onclick = () => acts.story();
byId("new").onclick = acts.start;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = acts.open;
onChange("view", ({ value }) => acts.look(value || WHOEVER_PLAYS));
onChange("pace", () => acts.step(screen.step));
onChange("detail", ({ checked }) => ((screen.detail = checked), acts.step(screen.step)));
byId("step").oninput = () => acts.step(byId("step").valueAsNumber);
byId("back").onclick = () => stepBy(-1);
byId("forward").onclick = () => stepBy(1);
addEventListener("resize", redraw);
listenForPointing(acts);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!screen.scene || byId("dialog").open || target instanceof HTMLSelectElement || document.body.matches(".curtained")) return;
  const index = key.length === 1 ? LETTERS.indexOf(key.toLowerCase()) : -1;
  const { choosing, can_undo, view } = screen.scene;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key !== "z" || !can_undo || event.repeat) return;
    acts.undo();
  } else if (key === "ArrowLeft" || key === "ArrowRight") stepBy(key === "ArrowLeft" ? -1 : 1);
  else if (key === "Escape") acts.deselect();
  else if (choosing && key === "?") acts.hint();
  else if (choosing && !event.repeat && index >= 0 && index < view.choices.length) acts.pick([index]);
  else return;
  event.preventDefault();
});

if (place.length) guarded(refresh)();
else {
  follow(catchUp, async (trouble) => {
    const isTold = trouble instanceof Refusal && trouble.status !== 400;
    byId("contact").textContent = isTold ? trouble.message : trouble === "resting" ? RESTING : trouble ? LOST : "";
    const told = !trouble && screen.scene?.shared && (await sendNotes());
    if (told) notify(told);
  });
}
