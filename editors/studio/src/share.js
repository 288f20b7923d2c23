// Makes one HTML file that plays a game, with all that it needs inside.

import { FOR_PLAYING } from "./parts.js";
import { encode } from "./project.js";

const CHUNK = 0x6000; // a multiple of 3, so that the pieces join

/** @param {Uint8Array} bytes */
const base64 = (bytes) =>
  Array.from({ length: Math.ceil(bytes.length / CHUNK) }, (_, at) => btoa(String.fromCharCode(...bytes.subarray(at * CHUNK, (at + 1) * CHUNK)))).join("");

/** All of the designer's names and texts are in base 64, so none of them can become markup.
 * @type {(main: string, files: [string, Uint8Array][]) => Promise<string>} */
export async function sharedPage(main, files) {
  const [page, code] = await Promise.all(["shared.html", "player.js"].map(async (name) => (await fetch(name)).text()));
  const script = code.replaceAll("<!--", "\\x3C!--");
  const hash = base64(new Uint8Array(await crypto.subtle.digest("SHA-256", encode(script))));
  const game = { main, id: `run-ruleset ${crypto.randomUUID()}`, files: files.map(([path, bytes]) => [path, base64(bytes)]) };
  const part = (/** @type {string} */ name, /** @type {Uint8Array} */ bytes) => `<script type="text/plain" data-part="${name}">${base64(bytes)}</script>\n`;
  const parts = await Promise.all(FOR_PLAYING.map(async (name) => part(name, new Uint8Array(await (await fetch(`${name}.bin`)).arrayBuffer()))));
  const policy = `default-src 'none'; script-src 'sha256-${hash}' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:`;
  return page
    .replace("<!--SCRIPT-->", () => `<meta http-equiv="Content-Security-Policy" content="${policy}">`)
    .replace("</body>", () => `${part("game", encode(JSON.stringify(game)))}${parts.join("")}<script type="module">${script}</script></body>`);
}
