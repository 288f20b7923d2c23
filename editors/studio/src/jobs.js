// Examples, reviews, training and commands. One runs at a time, in a worker that Stop ends.

import { download, stemOf } from "./archive.js";
import { byId, fill, make } from "./dom.js";
import { Python, STOPPED } from "./python.js";

/** @typedef {import("./project.js").Project} Project */

const MOST_LINES = 5_000;

export class Jobs {
  #python = new Python();

  /** @param {Project} project @param {Python["files"]} files @param {(file: string, line: number) => void} goTo */
  constructor(project, files, goTo) {
    this.project = project;
    this.#python.files = files;
    byId("stop").onclick = () => this.#python.stop();
    byId("run-examples").onclick = () => this.#examples(goTo);
    byId("run-review").onclick = () => this.#review();
    byId("run-training").onclick = async () => fill(byId("reviewed"), (await this.train()) ?? "The bot is trained. To play it, click New game and choose “learned”.");
    byId("line").value = `run-ruleset simulate ${project.header.main} --bots greedy`;
    byId("commands").querySelector("form").onsubmit = (/** @type {Event} */ event) => (event.preventDefault(), this.command(byId("line").value));
    project.addEventListener("change", () => this.#sayWhatIsOld());
  }

  /** @type {Record<string, Project["editedAt"]>} by panel, the version that its results are of */
  #of = {};

  #sayWhatIsOld() {
    for (const [id, time] of Object.entries(this.#of)) byId(id).classList.toggle("old", time !== this.project.editedAt);
  }

  /** Resolves to why it did not finish, if so. @type {(task: string, route: string, request: object, listeners?: import("./python.js").Listeners) => Promise<string | undefined>} */
  async #run(task, route, request, { onNews, onMade } = {}) {
    if (this.#python.isBusy) return "Something else is running. Wait for it, or click Stop.";
    const show = (/** @type {boolean} */ isBusy) => {
      byId("progress").hidden = !isBusy;
      document.querySelectorAll(".starts").forEach((each) => each.toggleAttribute("disabled", isBusy));
    };
    show(true);
    fill(byId("task"), task);
    byId("done").removeAttribute("value");
    const { refusal } = await this.#python.ask(`jobs.${route}`, request, {
      onNews: (news) => (news.task ? (fill(byId("task"), news.task), (byId("done").value = news.done)) : onNews?.(news)),
      onMade: (path, bytes) => (path.startsWith("cache/") ? this.project.addBot(path, bytes) : onMade?.(path, bytes)),
    });
    show(false);
    return refusal;
  }

  train() {
    return this.#run("Starting to train", "train", { main: this.project.header.main });
  }

  /** @param {(file: string, line: number) => void} goTo */
  async #examples(goTo) {
    const [list, counts] = [fill(byId("examples")), { passed: 0, failed: 0 }];
    this.#of.test = this.project.editedAt;
    this.#sayWhatIsOld();
    fill(byId("tested"));
    const onNews = (/** @type {{title?: string, file: string, line: number, failure: string}} */ { title, file, line, failure }) => {
      if (title === undefined) return;
      const entry = make(failure ? "li.error" : "li.well", make("button", { onclick: () => goTo(file, line - 1) }, make("b", `${file}:${line}`), title), failure && make("pre", failure));
      list.insertBefore(entry, failure ? list.querySelector(".well") : null);
      counts[failure ? "failed" : "passed"]++;
    };
    const refusal = await this.#run("Running the examples", "examples", { main: this.project.header.main }, { onNews });
    fill(byId("tested"), refusal ?? (list.children.length ? `${counts.passed} passed, ${counts.failed} failed.` : "There are no examples yet."));
  }

  async #review() {
    const { main } = this.project.header;
    let page = "";
    this.#of.review = this.project.editedAt;
    this.#sayWhatIsOld();
    fill(byId("reviewed"));
    byId("report").hidden = byId("save-review").hidden = true;
    byId("save-review").onclick = () => download(`${stemOf(main)}-review.html`, page);
    const onNews = (/** @type {{page?: string}} */ news) => {
      if (!news.page) return;
      page = news.page;
      const [old, src] = [byId("report"), URL.createObjectURL(new Blob([page], { type: "text/html" }))];
      URL.revokeObjectURL(old.src);
      // A new frame, since Chromium can leave a sandboxed one blank if it is shown just as it loads.
      old.replaceWith(Object.assign(old.cloneNode(), { src, hidden: false }));
      byId("save-review").hidden = false;
    };
    const refusal = await this.#run("Starting the review", "review", { main, bot: byId("bot").value }, { onNews });
    fill(byId("reviewed"), refusal === STOPPED && page ? "Stopped. This is what it had found." : (refusal ?? "The review is finished."));
  }

  /** @param {string} line */
  async command(line) {
    const [output, made] = [fill(byId("output")), fill(byId("made"))];
    byId("line").value = line;
    const refusal = await this.#run("Running the command", "command", { line }, {
      onNews: ({ printed }) => (output.append(`${printed}\n`), output.childNodes.length > MOST_LINES && output.firstChild?.remove()),
      onMade: (path, bytes) => made.append(make("button", { onclick: () => download(path.replace("project/", ""), bytes) }, `Download ${path.replace("project/", "")}`)),
    });
    output.append(refusal ?? "");
  }
}
