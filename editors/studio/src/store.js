// What the browser keeps. Edits are only added, never written over, so two tabs cannot undo each other's work.

const VERSION = 1;
const STORES = { projects: "id", edits: ["project", "at", "path"], games: "project", bots: ["project", "path"] };

/** @type {IDBDatabase} */
let database;

/** @type {(request: IDBRequest) => Promise<any>} */
const outcome = (request) => new Promise((resolve, reject) => Object.assign(request, { onsuccess: () => resolve(request.result), onerror: () => reject(request.error) }));

export async function openStore() {
  const request = indexedDB.open("run-ruleset studio", VERSION);
  request.onupgradeneeded = () => Object.entries(STORES).forEach(([name, keyPath]) => request.result.createObjectStore(name, { keyPath }));
  database = await outcome(request);
  database.onversionchange = () => location.reload();
}

/** The keys that begin with it. @param {string} project */
const within = (project) => IDBKeyRange.bound([project], [project, []]);

/** @type {(store: keyof STORES, project?: string) => Promise<any[]>} */
export const readAll = (store, project) =>
  outcome(database.transaction(store).objectStore(store).getAll(project && (Array.isArray(STORES[store]) ? within(project) : project)));

/** All or nothing. It is committed before this returns, so a reload straight after cannot cut it off.
 * @type {(change: (store: (name: keyof STORES) => IDBObjectStore) => void) => Promise<void>} */
export const write = (change) =>
  new Promise((resolve, reject) => {
    const transaction = database.transaction(Object.keys(STORES), "readwrite", { durability: "strict" });
    Object.assign(transaction, { oncomplete: () => resolve(), onabort: () => reject(transaction.error) });
    change((name) => transaction.objectStore(name));
    transaction.commit();
  });

/** @param {string} project */
export const erase = (project) =>
  write((store) => Object.entries(STORES).forEach(([name, key]) => store(/** @type {keyof STORES} */ (name)).delete(Array.isArray(key) ? within(project) : project)));
