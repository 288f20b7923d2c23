// Starts Python with the package and the game machine in it. It fetches nothing but what `load` gives.

import { unzipSync } from "fflate";
import { loadPyodide } from "pyodide";
// @ts-expect-error: it comes with no types
import createPyodideModule from "pyodide/pyodide.asm.mjs";
import { info } from "pyodide/pyodide-lock.json";
import { FOR_PLAYING } from "./parts.js";

const [HOME, PACKAGES] = ["/studio", "/packages"];
const STACK_BYTES = 1 << 20; // as the machine is linked

/** @param {(name: string) => Promise<Response>} load gives one of the site's zipped parts */
export async function start(load) {
  /** @param {string} name */
  const unzipped = async (name) => {
    const stream = (await load(name)).body?.pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "Content-Type": "application/wasm" } });
  };
  const parts = new Map(FOR_PLAYING.map((name) => [name, unzipped(name)]));
  const part = (/** @type {string} */ name) => parts.get(name) ?? unzipped(name);
  globalThis.fetch = (address) => part(`${address}`.split("/").at(-1) ?? "");
  const pyodide = await loadPyodide({
    indexURL: "studio:/",
    stdLibURL: "studio:/stdlib.zip",
    lockFileContents: JSON.stringify({ info, packages: {} }),
    createPyodideModule,
    env: { PYTHONPATH: PACKAGES, RUN_RULESET_CACHE: `${HOME}/cache`, RUN_RULESET_DATA: `${HOME}/data`, PYTHONDONTWRITEBYTECODE: "1" },
  });
  const { FS, _module: module } = /** @type {any} */ (pyodide);

  /** @type {(path: string, bytes: Uint8Array) => void} */
  const write = (path, bytes) => (FS.mkdirTree(path.slice(0, path.lastIndexOf("/"))), FS.writeFile(path, bytes));
  const install = async (/** @type {string} */ name) => {
    const files = unzipSync(new Uint8Array(await (await part(name)).arrayBuffer()));
    for (const [path, bytes] of Object.entries(files)) write(`${PACKAGES}/${path}`, bytes);
    pyodide.runPython("import sys; sys.path_importer_cache.clear()");
  };
  await install("play.zip");
  FS.mkdirTree(`${HOME}/project`);
  FS.chdir(`${HOME}/project`);
  pyodide.runPython("import gc; gc.set_threshold(50_000)");

  const { instance } = await WebAssembly.instantiateStreaming(part("machine.wasm"), { env: { memory: module.wasmMemory ?? module.memory } });
  const machine = /** @type {any} */ (instance.exports);
  machine.__stack_pointer.value = (module._malloc(STACK_BYTES) + STACK_BYTES) & ~15;
  /** @type {(name: string, sorts: string) => (...given: number[]) => number} */
  const exported = (name, sorts) => (...given) => Number(machine[name](...given.map((each, at) => (sorts[at] === "w" ? BigInt(each) : each))));
  pyodide.pyimport("interpreter.engine.native.browser").connect(exported);
  const { answer } = pyodide.pyimport("interpreter.studio.desk");

  /** @type {(folder: string) => string[]} */
  const filesIn = (folder) =>
    FS.analyzePath(`${HOME}/${folder}`).exists
      ? FS.readdir(`${HOME}/${folder}`).filter((/** @type {string} */ name) => name[0] !== "." && FS.isFile(FS.stat(`${HOME}/${folder}/${name}`).mode)).map((/** @type {string} */ name) => `${folder}/${name}`)
      : [];
  return {
    pyodide,
    install,
    filesIn,
    read: (/** @type {string} */ path) => /** @type {Uint8Array} */ (FS.readFile(`${HOME}/${path}`)),
    /** Null takes a file away. @param {[string, Uint8Array | null][]} files */
    write: (files) => files.forEach(([path, bytes]) => (bytes ? write(`${HOME}/${path}`, bytes) : FS.unlink(`${HOME}/${path}`))),
    /** @type {(route: string, request: object, tell?: (news: any) => void) => import("./types.js").Answer} */
    ask: (route, request, tell) => JSON.parse(answer(route, JSON.stringify(request), (/** @type {string} */ news) => tell?.(JSON.parse(news)))),
  };
}
