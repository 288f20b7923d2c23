// Takes the place of the table's own: its requests go to the Python in this browser.

export const isMetered = false;

/** @type {(route: string, request: object) => Promise<import("./types.js").Answer>} */
export const send = (route, request) => (globalThis.askTable ?? /** @type {typeof globalThis} */ (/** @type {unknown} */ (parent)).askTable)(route, request);
