// Asking the table, and following it.

import { isMetered, send } from "./transport.js";

/** The table itself said no. Any other failure is of the way there, and its words may be a tunnel's. */
export class Refusal extends Error {
  status = 400;
}

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const RETRIES = [0.3, 1, 2]; // seconds
const LONGEST_PAUSE = 4 * SECOND;
// Tunnels count requests, so a page that has been left alone asks only now and then.
const FORGOTTEN_AFTER = 20 * MINUTE;
const NAP = 15 * MINUTE;

// A link's key follows its "#", which browsers put in no request and no referrer. A past game's place follows that.
export const [key, ...place] = location.hash.slice(1).split("/");
addEventListener("hashchange", () => location.reload());

/** @type {(route: string, request?: object) => Promise<any>} */
export async function ask(route, request = {}) {
  const { result, refusal, status = 400 } = await send(route, request, key);
  if (refusal !== undefined) throw Object.assign(new Refusal(refusal), { status });
  return result;
}

/** For what does no harm if it is done twice. A later refusal may only mean that the first try got through.
 * @type {typeof ask} */
export async function insist(route, request) {
  for (let tries = 0; ; tries++) {
    try {
      return await ask(route, request);
    } catch (error) {
      if (error instanceof Refusal && tries) return null;
      if (error instanceof Refusal || tries === RETRIES.length) throw error;
      await new Promise((resume) => setTimeout(resume, RETRIES[tries] * SECOND));
    }
  }
}

let lastActive = Date.now();
let wake = () => {};
for (const event of ["pointerdown", "pointermove", "keydown", "focus", "online", "visibilitychange"]) {
  addEventListener(event, () => document.hidden || ((lastActive = Date.now()), wake()), true);
}

/**
 * Follows the game and its rules for good.
 * @param {(revision: number, isAfresh: boolean) => Promise<void>} onChange
 * @param {(trouble: unknown) => void} onContact is given what is wrong, "resting", or null
 */
export async function follow(onChange, onContact) {
  for (let revision = null, pause = SECOND / 2; ; ) {
    if (isMetered && Date.now() - lastActive > FORGOTTEN_AFTER) {
      onContact("resting");
      await new Promise((resume) => setTimeout((wake = () => resume(null)), NAP));
      wake = () => {};
      if (Date.now() - lastActive < FORGOTTEN_AFTER) revision = null; // so that it is answered at once
    }
    try {
      const news = await ask("wait", { revision });
      if (revision !== null && news.revision !== revision) lastActive = Date.now();
      if (news.revision !== revision) await onChange(news.revision, revision === null);
      [revision, pause] = [news.revision, SECOND / 2];
      onContact(null); // only now, since a click on the old table would be refused
    } catch (error) {
      onContact(error);
      await new Promise((resume) => setTimeout(resume, pause));
      [revision, pause] = [null, Math.min(2 * pause, LONGEST_PAUSE)];
    }
  }
}
