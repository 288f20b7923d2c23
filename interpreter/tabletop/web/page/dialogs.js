// All that opens over the table.

import { card } from "./cards.js";
import { byId, fill, make, named, worded } from "./dom.js";

/** @typedef {import("./types.js").Scene} Scene */
/** @typedef {import("./types.js").Piece} Piece */
/** @typedef {import("./types.js").Face} Face */

/** @type {HTMLDialogElement} */
const dialog = byId("dialog");
// A stray click must not throw away what has been typed.
dialog.addEventListener("click", (event) => event.target === dialog && !dialog.querySelector(".note") && dialog.close());

/** Resolves to the form's data if it is submitted with the `action` button, and otherwise to null.
 * @type {(title: string, body: unknown, action?: string) => Promise<FormData | null>} */
export function open(title, body, action) {
  const close = make("button", { type: "button", onclick: () => dialog.close() }, action ? "Cancel" : "Close");
  const buttons = make(".buttons", close, action && make("button.primary", { value: "yes", autofocus: true }, action));
  const form = make("form", { method: "dialog" }, make("h2", { id: "dialog-title" }, title), body, buttons);
  fill(dialog, form);
  fill(byId("zoom"));
  dialog.returnValue = "";
  if (!dialog.open) dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      if (dialog.open) return; // another has taken its place
      resolve(dialog.returnValue ? new FormData(form) : null);
      fill(dialog);
    };
  });
}

/** @type {(piece: Piece, face: Face | undefined) => void} */
export function showPiece(piece, face) {
  if (!face) return;
  const fields = Object.entries(face.fields).map(([name, value]) => [make("dt", worded(name)), make("dd", value)]);
  const facts = make("div", make("dl.facts", fields), face.text && make("p", face.text), face.rules && make("pre", face.rules));
  open(face.name, make(".inspected", make(".large", card(piece, face)), facts));
}

/** @type {(zone: import("./types.js").Zone, scene: Scene) => void} */
export function showZone(zone, scene) {
  const { description, token } = scene.layout[zone.name];
  const pieces = zone.pieces.map((piece) => card(piece, scene.faces.get(piece.name), { token }));
  open(named(worded(zone.label)), [description && make("p", description), make(".spread", pieces)]);
}

/** @param {{place: string, line: number, lines: [number, string][]}} source */
export function showSource({ place, line, lines }) {
  const row = (/** @type {[number, string]} */ [number, text]) => make(number === line ? "mark" : "span", make("small", number), `${text}\n`);
  open(place, make("pre.source", lines.map(row)));
}

/** @param {string} text */
export async function showExample(text) {
  const area = make("textarea", { value: text, readOnly: true, rows: 14, ariaLabel: "Example" });
  const note = make("p", "Paste it into the rule file, and add your own expect lines.");
  open("This moment as an example", [area, note]);
  area.select();
  await navigator.clipboard?.writeText(text).then(() => note.prepend("Copied. "), () => {});
}

/** @type {(title: string, rules: {goal: string[], sections: [string, [string, string][]][]}) => void} */
export function showRules(title, { goal, sections }) {
  const about = sections.map(([heading, entries]) => [
    make("h3", heading),
    make("dl.facts", entries.map(([name, text]) => [make("dt", worded(name)), make("dd", text)])),
  ]);
  const none = !goal.length && !sections.length && make("p", "The rule file has no comments above its game line or its phases.");
  open(title, make(".rules", { tabIndex: -1, autofocus: true }, none, goal.map((text) => make("p", text)), about));
}

/** @param {Record<string, string>} links */
export function showLinks(links) {
  const rows = Object.entries(links).map(([who, link]) => [make("dt", named(who)), make("dd", make("code", link))]);
  open("Send each person only their own link", make("dl.facts.links", rows));
}

export async function askForNote() {
  const area = make("textarea.note", { name: "text", rows: 4, maxLength: 1000, ariaLabel: "Note" });
  const answer = open("A note on this moment, for the designer", area, "Keep it");
  area.focus();
  return (await answer)?.get("text")?.toString().trim();
}

const LONGEST_NAME = 20;

export async function askForName(value = "") {
  const box = make("input", { name: "text", value, maxLength: LONGEST_NAME });
  const answer = open("What shall the others call you?", make(".fields", make("label", "Name", box)), "OK");
  box.focus();
  return (await answer)?.get("text")?.toString();
}

/** Resolves to what each person is to be called, and whether a bot is to play for them. @param {Scene} scene */
export async function askAboutPlayers({ seats, names, away }) {
  const people = seats.flatMap((name, index) => (name === "human" ? [index + 1] : []));
  const rows = people.map((seat) =>
    make(
      ".fields",
      make("label", `Player ${seat}'s name`, make("input", { name: `name ${seat}`, value: names[seat] ?? "", maxLength: LONGEST_NAME })),
      make("label.tick", make("input", { type: "checkbox", name: `away ${seat}`, checked: away.includes(seat) }), `A bot plays for Player ${seat}`),
    ),
  );
  const data = await open("Players", rows, "OK");
  return data ? people.map((seat) => ({ seat, text: `${data.get(`name ${seat}`)}`.trim(), isAway: data.has(`away ${seat}`) })) : [];
}

/** Resolves to a request for a new game, or to null. @param {Scene} scene */
export async function askForNewGame({ seats, setup }) {
  const labelled = (/** @type {string} */ text, /** @type {HTMLElement} */ control) => make("label", text, control);
  /** @type {(name: string, values: unknown[], chosen: unknown) => any} */
  const select = (name, values, chosen) =>
    make("select", { name }, values.map((value) => make("option", { value, selected: value === chosen }, value)));
  const chairs = make(".fields");
  const chosen = [...seats];
  chairs.onchange = () => [...chairs.querySelectorAll("select")].forEach((each, index) => (chosen[index] = each.value));
  const seat = (/** @type {unknown} */ _, /** @type {number} */ index) =>
    labelled(`Player ${index + 1}`, select("seats", [...new Set([...setup.bots, ...seats])], chosen[index] ?? setup.bots[1]));
  const count = select("players", setup.players, seats.length);
  count.onchange = () => fill(chairs, Array.from({ length: Number(count.value) }, seat));
  count.onchange();
  const variant = (/** @type {Scene["setup"]["variants"][0]} */ { name, on, description }) =>
    make("label.tick", { title: description }, make("input", { type: "checkbox", name: "variants", value: name, checked: on }), worded(name));
  const seed = make("input", { name: "seed", inputMode: "numeric", pattern: "[0-9]{1,15}", placeholder: "a new deal" });
  const body = [
    make(".fields", setup.players.length > 1 && labelled("Players", count), labelled("Seed", seed)),
    chairs,
    setup.variants.length > 0 && make("fieldset", make("legend", "Variants"), setup.variants.map(variant)),
  ];
  const data = await open("New game", body, "Start");
  return data && { seats: data.getAll("seats"), variants: data.getAll("variants"), seed: seed.value ? Number(seed.value) : null };
}

/** Shows a large copy of a card while the mouse is over it. @type {(element: HTMLElement, piece: Piece, face: Face | undefined) => void} */
export function zoomOn(element, piece, face) {
  const zoom = byId("zoom");
  element.onpointerleave = element.ondrag = () => fill(zoom);
  element.onpointerenter = (event) => {
    if (event.pointerType !== "mouse") return;
    fill(zoom, make(".large", card(piece, face)));
    const box = element.getBoundingClientRect();
    const { offsetWidth: width, offsetHeight: height } = zoom;
    // Above or below it, so that its neighbours stay in sight.
    const top = box.top > height + 24 ? box.top - height - 16 : Math.min(box.bottom + 8, innerHeight - height - 8);
    const left = Math.min(box.left + (box.width - width) / 2, innerWidth - width - 8);
    Object.assign(zoom.style, { left: `${Math.max(8, left)}px`, top: `${Math.max(8, top)}px` });
  };
}
