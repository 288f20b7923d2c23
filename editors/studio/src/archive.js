// A project as a zip, both ways; and files that are handed in or out.

import { unzipSync, zipSync } from "fflate";
import { make } from "./dom.js";
import { decode, Project } from "./project.js";

const [MOST_FILES, MOST_BYTES] = [5_000, 500_000_000];

/** @type {(name: string, content: any) => void} */
export function download(name, content) {
  make("a", { href: URL.createObjectURL(new Blob([content], { type: "application/octet-stream" })), download: name }).click();
}

/** @param {string} path */
export const isSafe = (path) => path.split("/").every((part) => part && part !== "." && part !== ".." && !/[\\:\p{Cc}]/u.test(part));

/** @param {string} path */
export const stemOf = (path) => path.replace(/^.*\/|\.[^./]*$/g, "");

/** @param {Project} project */
export const nameOf = ({ header }) => header.name.replaceAll(/[^\p{L}\d]+/gu, " ").trim() || stemOf(header.main);

/** @param {Project} project */
export function downloadZip(project) {
  const folder = stemOf(project.header.main);
  download(`${nameOf(project)}.zip`, zipSync(Object.fromEntries([...project.files].map(([path, bytes]) => [`${folder}/${path}`, bytes]))));
  project.describe({ downloaded: project.editedAt });
}

/** Without the one folder that they may all be in. @type {(name: string, zipped: Uint8Array) => [string, Uint8Array][]} */
function unzipped(name, zipped) {
  let [count, size] = [0, 0];
  const filter = (/** @type {import("fflate").UnzipFileInfo} */ file) => {
    if (++count > MOST_FILES || (size += file.originalSize) > MOST_BYTES) throw new RangeError("it has too much in it");
    return !/[/\\]$|(^|\/)(__MACOSX|\.DS_Store|\.git)(\/|$)/.test(file.name);
  };
  let files;
  try {
    files = Object.entries(unzipSync(zipped, { filter })).map(([path, bytes]) => /** @type {[string, Uint8Array]} */ ([path.replaceAll("\\", "/").normalize(), bytes]));
  } catch (error) {
    throw new Error(`${name} cannot be opened as a zip: ${/** @type {Error} */ (error).message}.`, { cause: error });
  }
  const stray = files.find(([path]) => !isSafe(path));
  if (stray) throw new Error(`${name} is not opened, since "${stray[0]}" in it is not a plain path inside the project.`);
  const top = files[0]?.[0].match(/^[^/]*\//)?.[0] ?? "";
  return files.every(([path]) => path.startsWith(top)) ? files.map(([path, bytes]) => [path.slice(top.length), bytes]) : files;
}

/** @param {Iterable<File>} files */
export const contentsOf = (files) =>
  Promise.all([...files].map(async (file) => /** @type {[string, Uint8Array]} */ ([file.name.normalize(), new Uint8Array(await file.arrayBuffer())])));

/** From a zip, or from loose files. Resolves to its id. @param {Iterable<File>} given */
export async function importProject(given) {
  const loose = await contentsOf(given);
  const files = loose.flatMap(([name, bytes]) => (/\.zip$/i.test(name) ? unzipped(name, bytes) : [/** @type {[string, Uint8Array]} */ ([name, bytes])]));
  const rules = files.filter(([path]) => path.endsWith(".rules")).map(([path, bytes]) => ({ path, title: decode(bytes)?.match(/^game\s+["“](.*)["”]/im)?.[1] }));
  const rank = (/** @type {typeof rules[0]} */ { path, title }) => (title ? 0 : 100) + path.split("/").length - Number(stemOf(path) === stemOf(loose[0][0]));
  const [main] = rules.sort((a, b) => rank(a) - rank(b));
  if (!main) throw new Error("There is no rule file in that. Its name must end in .rules.");
  return Project.create(main.title ?? stemOf(main.path), main.path, files);
}
