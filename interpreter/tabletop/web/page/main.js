// What the buttons and keys do.

import * as dialogs from "./dialogs.js";
import { byId, make } from "./dom.js";
import { LETTERS, showHint, showPrompt } from "./prompt.js";
import { catchUp, change, DESIGNER, guarded, notify, refresh, screen, setView, viewer, WHOEVER_PLAYS } from "./screen.js";
import { ask, follow } from "./server.js";
import { fit } from "./table.js";

const LOST = "The table cannot be reached. This page will follow as soon as it can.";

let peeking = null; // the seat that has agreed to it

/** The seed and the rule behind a line can give hidden things away, so a seat's page asks before it fetches them. */
async function peek(route, request) {
  const warning = make("p", "This can give away things that your seat does not know.");
  const { seat } = screen.scene.view;
  if (seat && seat !== peeking && !(await dialogs.open("Look behind the game?", warning, "Go on"))) return null;
  peeking = seat ?? peeking;
  return ask(route, { view: DESIGNER, step: screen.step, ...request });
}

async function afresh(route, request) {
  notify("");
  screen.seated = null;
  await change(route, request);
}

const actions = {
  async pick(choices) {
    if (choices.length > 1) return showPrompt(screen.scene, acts, choices);
    notify("");
    await change("choose", { choice: choices[0] });
  },
  async hint() {
    const { revision } = screen.scene;
    notify("Thinking…");
    const { choice } = await ask("hint", { ...viewer(), revision });
    if (revision !== screen.scene.revision || !screen.scene.choosing) return;
    notify(`Hint: ${screen.scene.view.choices[choice]}`);
    showPrompt(screen.scene, acts);
    showHint(choice);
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
    if (text !== undefined) await afresh("open", { text });
  },
  async start() {
    const request = await dialogs.askForNewGame(screen.scene);
    if (request) await afresh("new", request);
  },
  async note() {
    const text = await dialogs.askForNote();
    if (text) await ask("note", { ...viewer(), step: screen.step, text }).then(() => notify("Your note is kept for the designer."));
  },
  rules: async () => dialogs.showRules(screen.scene.title, await ask("rules")),
  links: () => dialogs.showLinks(screen.scene.links),
  consent: (agrees) => change("consent", { agrees }),
  again: () => afresh("new"),
  undo: () => (notify(""), change("undo")),
  rewind: () => change("rewind", { step: screen.step }),
  seeAll: () => actions.look(DESIGNER),
  inspect: (piece) => dialogs.showPiece(piece, screen.scene.faces.get(piece.name)),
  zoom: (element, piece) => dialogs.zoomOn(element, piece, screen.scene.faces.get(piece.name)),
  browse: (zone) => dialogs.showZone(zone, screen.scene),
};
const acts = (screen.acts = Object.fromEntries(Object.entries(actions).map(([name, act]) => [name, guarded(act)])));
const stepBy = (change) => acts.step((screen.step ?? screen.scene.steps) + change);

for (const name of ["hint", "undo", "save", "example", "rules", "note", "links"]) byId(name).onclick = () => acts[name]();
byId("new").onclick = acts.start;
byId("open").onclick = () => byId("file").click();
byId("file").onchange = acts.open;
byId("view").onchange = ({ target }) => (target.blur(), acts.look(target.value || WHOEVER_PLAYS));
byId("pace").onchange = ({ target }) => (target.blur(), acts.step(screen.step));
byId("detail").onchange = ({ target }) => (target.blur(), (screen.detail = target.checked), acts.step(screen.step));
byId("step").oninput = ({ target }) => acts.step(target.valueAsNumber);
byId("back").onclick = () => stepBy(-1);
byId("forward").onclick = () => stepBy(1);
addEventListener("resize", () => fit(byId("table")));

// The second half of a double click, or a key that is still held, would land on whatever has just been drawn there.
const swallow = (event) => (event.preventDefault(), event.stopPropagation());
addEventListener("click", (event) => event.detail > 1 && event.target.closest("main") && swallow(event), true);
addEventListener("keydown", (event) => event.repeat && ["Enter", " "].includes(event.key) && !event.target.matches("textarea") && swallow(event), true);

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!screen.scene || byId("dialog").open || target.matches("select") || document.body.matches(".curtained")) return;
  const index = key.length === 1 ? LETTERS.indexOf(key.toLowerCase()) : -1;
  const { choosing, can_undo, view } = screen.scene;
  if (event.ctrlKey || event.metaKey || event.altKey) {
    if (key !== "z" || !can_undo || event.repeat) return;
    acts.undo();
  } else if (key === "ArrowLeft" || key === "ArrowRight") stepBy(key === "ArrowLeft" ? -1 : 1);
  else if (key === "Escape") showPrompt(screen.scene, acts);
  else if (choosing && key === "?") acts.hint();
  else if (choosing && !event.repeat && index >= 0 && index < view.choices.length) acts.pick([index]);
  else return;
  event.preventDefault();
});

let trouble = null;
follow(catchUp, (error) => {
  if (error) notify((trouble = [401, 429].includes(error.status) ? error.message : LOST));
  else if (byId("notice").textContent === trouble) notify(screen.scene?.notice ?? "");
});
