// Python, off the page's own thread. It does what it is asked in order.

import { start } from "./runtime.js";

const fetchFromSite = fetch.bind(globalThis);
const starting = start((name) => fetchFromSite(`${name}.bin`));
/** @type {Promise<void> | undefined} */
let designing;
let queue = Promise.resolve();
let isChanged = true; // since the editor last asked
const known = new Set();

/** @param {import("./types.js").Task} task */
async function perform({ id, route, request, files }) {
  const python = await starting;
  python.write(files);
  for (const [path, bytes] of files) bytes ? known.add(path) : known.delete(path);
  isChanged ||= files.length > 0;
  if (!route.startsWith("playing.")) await (designing ??= python.install("design.zip"));
  if (route.startsWith("editing.")) [request, isChanged] = [{ ...request, is_changed: isChanged }, false];

  const sendFiles = () => {
    for (const path of [...python.filesIn("cache/bots"), ...python.filesIn("project")]) {
      if (!path.endsWith(".lock") && !known.has(path)) postMessage({ id, made: [path, python.read(path)] });
      if (path.startsWith("cache/")) known.add(path);
    }
  };
  const isJob = route.startsWith("jobs.");
  const print = { batched: (/** @type {string} */ printed) => postMessage({ id, news: { printed } }) };
  python.pyodide.setStdout(print);
  python.pyodide.setStderr(print);
  const answer = python.ask(route, request, (news) => (news.page && sendFiles(), postMessage({ id, news })));
  if (isJob) sendFiles();
  postMessage({ id, answer });
}

onmessage = ({ data }) => {
  queue = queue.then(() => perform(data)).catch((error) => postMessage({ id: data.id, answer: { refusal: `The studio has failed. Your files are safe; reload the page.\n${error}` } }));
};
