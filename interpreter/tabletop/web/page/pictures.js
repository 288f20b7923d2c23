// The designer's pictures. Each is fetched once, and one at a time, so that they never hold up the game.

import { make } from "./dom.js";
import { insist } from "./server.js";

/** @type {Map<string, Promise<string | undefined>>} */
const fetched = new Map();
/** @type {Map<string, string>} */
const ready = new Map();
/** @type {Promise<unknown>} */
let queue = Promise.resolve();

/** @param {import("./types.js").Face} face */
export function pictureOf({ name, picture }) {
  const image = make("img.art", { alt: "", draggable: false }, []);
  if (ready.has(picture)) return Object.assign(image, { src: ready.get(picture) });
  if (!fetched.has(picture)) {
    const fetch = async () => ready.set(picture, (await insist("picture", { name })).url).get(picture);
    fetched.set(picture, (queue = queue.then(fetch).catch(() => void fetched.delete(picture))));
  }
  fetched.get(picture)?.then((url) => url && (image.src = url));
  return image;
}
