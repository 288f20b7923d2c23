// One project's files, with every earlier version of them.

import { erase, readAll, write } from "./store.js";

/** @typedef {import("./types.js").Edit} Edit */
/** @typedef {import("./types.js").Header} Header */

const A_VERSION = 60_000; // milliseconds of typing that make one version
const A_CUT = 40; // bytes; the version before a larger cut is always kept
const MOST_BOTS = 8;
const SPACE = 32;

export const encode = (/** @type {string} */ text) => new TextEncoder().encode(text);

/** Null if it is not UTF-8. @param {Uint8Array | undefined} bytes */
export function decode(bytes) {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    return null;
  }
}

/** It fires "change" when its files change, and "kept" when it is known whether they were stored. */
export class Project extends EventTarget {
  /** @type {Edit[]} in order of time */
  edits = [];
  /** @type {Map<string, Uint8Array>} */
  files = new Map();
  /** @type {Map<string, Uint8Array>} by their paths in the cache */
  bots = new Map();
  /** @type {Set<Edit>} */
  unkept = new Set();
  trouble = "";
  /** @type {{edit: Edit, since: number} | null} */
  #typing = null;
  #tabs;

  /** @param {Header} header */
  constructor(header) {
    super();
    this.header = header;
    this.#tabs = new BroadcastChannel(`run-ruleset ${header.id}`);
    this.#tabs.onmessage = () => this.#read();
  }

  /** @type {(name: string, main: string, files: [string, Uint8Array][]) => Promise<string>} */
  static async create(name, main, files) {
    const [id, at] = [Math.random().toString(36).slice(2), Date.now()];
    await write((store) => {
      store("projects").add({ id, name, main, downloaded: 0 });
      for (const [path, bytes] of files) store("edits").add({ project: id, at, path, bytes });
    });
    return id;
  }

  /** @param {string} id */
  static async erase(id) {
    await erase(id);
    new BroadcastChannel(`run-ruleset ${id}`).postMessage(null);
  }

  /** @param {string} id */
  static async open(id) {
    const [header] = await readAll("projects", id);
    const project = header && new Project(header);
    if (project) await project.#read();
    return /** @type {Project | undefined} */ (project);
  }

  async #read() {
    const { id } = this.header;
    const [[header], bots, edits] = await Promise.all([readAll("projects", id), readAll("bots", id), readAll("edits", id)]);
    const key = (/** @type {Edit} */ { at, path }) => `${at} ${path}`;
    const own = new Map(this.edits.map((each) => [key(each), each]));
    const latest = edits.at(-1)?.at ?? 0;
    const since = this.edits.filter((each) => each.at > latest || this.unkept.has(each)); // typed while this was read
    this.header = header ?? this.header;
    this.bots = new Map(bots.sort((a, b) => a.at - b.at).map(({ path, bytes }) => [path, this.bots.get(path) ?? bytes]));
    this.edits = [...new Set([...edits.map((each) => own.get(key(each)) ?? each), ...since])].sort((a, b) => a.at - b.at);
    if (!header) [this.unkept, this.trouble] = [new Set(this.edits), "this project was deleted in another tab"]; // an edit stores it again
    this.#changed();
  }

  #changed() {
    this.files = this.filesAt(Infinity);
    this.dispatchEvent(new Event("change"));
  }

  /** @param {number} time */
  filesAt(time) {
    const latest = new Map(this.edits.filter(({ at }) => at <= time).map(({ path, bytes }) => [path, bytes]));
    return new Map([...latest].flatMap(([path, bytes]) => (bytes ? [[path, bytes]] : [])));
  }

  get editedAt() {
    return this.edits.at(-1)?.at ?? 0;
  }

  /** @type {(files: [string, Uint8Array | null][], isTyped?: boolean) => void} */
  change(files, isTyped = false) {
    const at = Math.max(Date.now(), Math.floor(this.editedAt) + 1) + Math.random() / 2; // no other tab's is the same
    const edits = files.map(([path, bytes]) => ({ project: this.header.id, at, path, bytes }));
    const typing = this.#typing;
    const goesOn =
      isTyped && typing && typing.edit === this.edits.at(-1) && typing.edit.path === edits[0].path && at - typing.since < A_VERSION &&
      !isCut(typing.edit.bytes, edits[0].bytes) && typing.edit.at > this.header.downloaded;
    const replaced = goesOn ? this.edits.pop() : null;
    this.#typing = isTyped ? { edit: edits[0], since: goesOn ? typing.since : at } : null;
    this.edits.push(...edits);
    if (replaced) this.unkept.delete(replaced);
    edits.forEach((each) => this.unkept.add(each));
    const due = [...this.unkept]; // with any that could not be stored before
    this.#keep((store) => {
      store("projects").put(this.header);
      due.forEach((each) => store("edits").put(each));
      if (replaced) store("edits").delete([replaced.project, replaced.at, replaced.path]);
    }, due);
    this.#changed();
  }

  /** As a new version, so this too can be taken back. @param {number} time */
  bringBack(time) {
    const then = this.filesAt(time);
    this.change([...new Set([...then.keys(), ...this.files.keys()])].filter((x) => then.get(x) !== this.files.get(x)).map((x) => [x, then.get(x) ?? null]));
  }

  /** @param {Partial<Header>} changes */
  describe(changes) {
    Object.assign(this.header, changes);
    this.#keep((store) => store("projects").put(this.header));
  }

  /** @type {(path: string, bytes: Uint8Array) => void} */
  addBot(path, bytes) {
    const project = this.header.id;
    const old = [...this.bots.set(path, bytes).keys()].slice(0, -MOST_BOTS);
    this.#keep((store) => (store("bots").put({ project, path, bytes, at: Date.now() }), old.forEach((each) => store("bots").delete([project, each]))));
    this.#changed();
  }

  /** @type {(change: Parameters<typeof write>[0], edits?: Edit[]) => Promise<void>} */
  async #keep(change, edits = []) {
    try {
      await write(change);
      edits.forEach((each) => this.unkept.delete(each));
      this.trouble = this.unkept.size ? this.trouble : "";
      this.#tabs.postMessage(null);
    } catch (error) {
      this.trouble = `${error}`;
    }
    this.dispatchEvent(new Event("kept"));
  }
}

/** Whether much of the first is not in the second, spaces apart. @type {(old: Uint8Array | null, now: Uint8Array | null) => boolean} */
function isCut(old, now) {
  if (!old || !now) return true;
  const [before, after] = [old, now].map((bytes) => bytes.filter((byte) => byte !== SPACE));
  let [start, end] = [0, 0];
  while (start < before.length && before[start] === after[start]) start++;
  while (end < Math.min(before.length, after.length) - start && before.at(-1 - end) === after.at(-1 - end)) end++;
  return before.length - start - end > A_CUT;
}
