// The script of a shared game, which is one file. A page on disk cannot start a worker, so Python runs in the page.

import { host } from "./host.js";
import { start } from "./runtime.js";

const decoded = (/** @type {string} */ text) => {
  const letters = atob(text);
  const bytes = new Uint8Array(letters.length);
  for (let at = 0; at < bytes.length; at++) bytes[at] = letters.charCodeAt(at);
  return bytes;
};
const part = (/** @type {string} */ name) => decoded(document.querySelector(`script[data-part="${name}"]`)?.textContent ?? "");

/** @type {{main: string, id: string, files: [string, string][]}} */
const game = JSON.parse(new TextDecoder().decode(part("game")));
const question = /** @type {HTMLElement} */ (document.getElementById("question"));
question.textContent = "Setting out the table…";

/** A browser may refuse a page on disk its storage. The game then lasts only while the page is open. @param {string} [saved] */
function kept(saved) {
  try {
    if (saved) localStorage.setItem(game.id, saved);
    return localStorage.getItem(game.id) ?? undefined;
  } catch {
    return undefined;
  }
}

const python = await start(async (name) => new Response(part(name)));
python.write(game.files.map(([path, text]) => [path, decoded(text)]));
const drawn = () => new Promise((resume) => setTimeout(resume));
const refusal = await host(async (route, request) => (await drawn(), python.ask(route, request)), game.main, kept(), kept)();
if (refusal) question.textContent = refusal;
else await import("./table.js");
