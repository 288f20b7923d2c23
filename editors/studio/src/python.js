// The page's side of a worker with Python in it.

/** @typedef {import("./types.js").Answer} Answer */
/** @typedef {{onNews?: (news: any) => void, onMade?: (path: string, bytes: Uint8Array) => void}} Listeners */

export const STOPPED = "Stopped.";

export class Python {
  /** @type {Worker | null} */
  #worker = null;
  /** @type {Map<string, Uint8Array>} what it has been sent */
  #sent = new Map();
  /** @type {Map<number, Listeners & {resolve: (answer: Answer) => void}>} */
  #waiting = new Map();
  #asked = 0;

  /** @type {() => Map<string, Uint8Array>} all that it is to have, by their paths there */
  files = () => new Map();

  get isBusy() {
    return this.#waiting.size > 0;
  }

  start() {
    if (this.#worker) return this.#worker;
    this.#worker = new Worker("worker.js", { type: "module" });
    this.#worker.onerror = () => this.stop("Python could not be started. Reload the page.");
    this.#worker.onmessage = ({ data: { id, news, made, answer } }) => {
      const task = this.#waiting.get(id);
      if (news) task?.onNews?.(news);
      if (made) task?.onMade?.(made[0], made[1]);
      if (answer && this.#waiting.delete(id)) task?.resolve(answer);
    };
    return this.#worker;
  }

  /** It sees the files as they are at this moment. @type {(route: string, request: object, listeners?: Listeners) => Promise<Answer>} */
  ask(route, request, listeners) {
    const [id, now] = [++this.#asked, this.files()];
    const files = [...new Set([...this.#sent.keys(), ...now.keys()])].filter((path) => now.get(path) !== this.#sent.get(path)).map((path) => [path, now.get(path) ?? null]);
    this.#sent = now;
    this.start().postMessage({ id, route, request, files });
    return new Promise((resolve) => this.#waiting.set(id, { ...listeners, resolve }));
  }

  stop(refusal = STOPPED) {
    this.#worker?.terminate();
    for (const { resolve } of this.#waiting.values()) resolve({ refusal });
    [this.#worker, this.#sent, this.#waiting] = [null, new Map(), new Map()];
  }
}
