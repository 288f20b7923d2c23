// Does for the table's page what the server does: passes its requests on, and tells it when the game has changed.

/** @typedef {import("./types.js").Answer} Answer */

/** Gives a function that sets the table out or has it follow the files, and resolves to why it cannot.
 * @type {(ask: (route: string, request: object) => Promise<Answer>, main: string, saved: string | undefined, keep: (saved: string) => void) => () => Promise<string | undefined>} */
export function host(ask, main, saved, keep) {
  /** @type {number | null} */
  let revision = null;
  /** @type {(() => void)[]} */
  const waiting = [];
  const hear = (/** @type {Answer} */ { result }) => {
    if (result?.saved) keep(result.saved);
    if (result && result.revision !== revision) {
      revision = result.revision;
      waiting.splice(0).forEach((resume) => resume());
    }
  };
  globalThis.askTable = async (action, request) => {
    if (revision === null || (action === "wait" && request.revision === revision)) await new Promise((resume) => waiting.push(() => resume(null)));
    if (action === "wait") return { result: { revision } };
    const answer = await ask("playing.act", { main, action, request });
    hear(answer);
    return { refusal: answer.refusal, result: answer.result?.answer };
  };
  return async () => {
    const answer = await ask("playing.sit", { main, saved });
    hear(answer);
    return answer.refusal;
  };
}
