// Runs the WebAssembly machine for test_platforms.py. Each line in is a call, and each line out is its result.

import { readFileSync } from "node:fs";
import process from "node:process";
import { createInterface } from "node:readline";
import { Buffer } from "node:buffer";

/** @typedef {{whole: string} | {real: number} | {array: number} | {record: number[]}} Argument */

const memory = new WebAssembly.Memory({ initial: 4096 });
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), { env: { memory } });
const heap = Buffer.from(memory.buffer);

for await (const line of createInterface({ input: process.stdin })) {
  /** @type {{name: string, arrays: string[], given: Argument[]}} */
  const { name, arrays, given } = JSON.parse(line);
  let free = /** @type {WebAssembly.Global} */ (instance.exports.__heap_base).value;

  /** @param {Buffer} bytes */
  const store = (bytes) => {
    const start = Math.ceil(free / 16) * 16;
    free = start + bytes.copy(heap, start);
    return { start, end: free };
  };
  const places = arrays.map((text) => store(Buffer.from(text, "base64")));

  /** @param {Argument} each */
  const passed = (each) => {
    if ("whole" in each) return BigInt(each.whole);
    if ("real" in each) return each.real;
    if ("array" in each) return places[each.array].start;
    return store(Buffer.from(Int32Array.from(each.record, (index) => places[index].start).buffer)).start;
  };
  const result = String(/** @type {Function} */ (instance.exports[name])(...given.map(passed)));
  const after = places.map(({ start, end }) => heap.toString("base64", start, end));
  process.stdout.write(`${JSON.stringify({ result, arrays: after })}\n`);
}
