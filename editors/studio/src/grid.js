// A file's cards as a grid. Python reads and writes the cells, so the grid agrees with the game.

import { fill, make } from "./dom.js";
import { decode, encode } from "./project.js";

export class Grid {
  #path = "";
  /** @type {Uint8Array | undefined} the file as the grid has it */
  #shown;
  #queue = Promise.resolve();
  /** @type {{before: any, after: Uint8Array, cell: string}[]} */
  #done = [];
  pending = 0; // edits that have yet to reach the project

  /**
   * @param {HTMLElement} parent
   * @param {import("./project.js").Project} project
   * @param {import("./python.js").Python} python
   */
  constructor(parent, project, python) {
    this.parent = parent;
    this.project = project;
    this.python = python;
    addEventListener("keydown", (event) => {
      const isOurs = !parent.hidden && (event.target === document.body || parent.contains(/** @type {Node} */ (event.target)));
      if (isOurs && (event.ctrlKey || event.metaKey) && event.key === "z" && !event.shiftKey) (event.preventDefault(), this.#undo());
    });
  }

  /** Only what was done in the grid, and only if nothing else has changed the file since. */
  #undo() {
    this.#queue = this.#queue.then(() => {
      const last = this.#done.pop();
      if (last && last.after === this.project.files.get(this.#path)) this.project.change([[this.#path, last.before]]);
    });
  }

  /** @param {string} path */
  async show(path) {
    const bytes = this.project.files.get(path);
    if (path === this.#path && bytes === this.#shown) return;
    if (path !== this.#path) fill(this.parent, make("p.empty", "Reading the cards…"));
    [this.#path, this.#shown] = [path, bytes];
    const { result, refusal } = await this.python.ask("card_grids.grids", { file: path, text: decode(bytes) });
    if (path !== this.#path) return;
    const focused = this.parent.contains(document.activeElement) && document.activeElement?.ariaLabel;
    const none = make("p.empty", refusal ?? "This file has no table of cards. They may be in a sheet: choose it in the list of files.");
    fill(this.parent, result?.length ? [result.map(this.#table, this), make("p.empty", "To paste from a spreadsheet, click the cell where its top left corner is to go.")] : none);
    [...this.parent.querySelectorAll("textarea")].find((each) => each.ariaLabel === focused)?.focus();
  }

  /** One at a time, each on the text that the last gave. The grid is drawn again, unless it is typing in a `cell`.
   * @type {(route: string, request: object, cell?: string) => void} */
  #edit(route, request, cell = "") {
    const file = this.#path;
    this.pending++;
    this.#queue = this.#queue.then(async () => {
      const before = this.project.files.get(file);
      const { result, refusal } = await this.python.ask(`card_grids.${route}`, { file, text: decode(before), ...request });
      this.pending--;
      if (refusal) return void this.parent.prepend(make("p.refusal", refusal));
      const bytes = encode(result);
      const last = this.#done.at(-1);
      if (cell && last?.cell === cell && last.after === before) last.after = bytes;
      else this.#done.push({ before, after: bytes, cell });
      if (cell && file === this.#path) this.#shown = bytes;
      this.project.change([[file, bytes]], Boolean(cell));
    });
  }

  /** It has an empty row and an empty column to type in. @type {(grid: {title: string, rows: string[][]}, table: number) => HTMLElement} */
  #table({ title, rows }, table) {
    const width = Math.max(...rows.map((each) => each.length)) + 1;
    const sizes = Array.from({ length: width }, (_, at) => Math.min(44, Math.max(4, ...rows.map((each) => each[at]?.length ?? 0))));
    const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
      const value = rows[row]?.[column] ?? "";
      const box = make("textarea", { value, rows: value.split("\n").length, cols: sizes[column], spellcheck: false, ariaLabel: `${title}, row ${row + 1}, column ${column + 1}` });
      const put = (/** @type {string} */ typed, /** @type {boolean} */ is_pasted) => this.#edit("put", { table, row, column, typed, is_pasted }, is_pasted ? "" : box.ariaLabel);
      box.oninput = () => put(box.value, false);
      box.onfocus = () => row === body.rows.length - 1 && body.append(line(row + 1));
      box.onpaste = (/** @type {ClipboardEvent} */ event) => {
        const text = event.clipboardData?.getData("text/plain") ?? "";
        if (/[\t\n]/.test(text)) (event.preventDefault(), put(text, true));
      };
      box.onkeydown = (/** @type {KeyboardEvent} */ event) => {
        const step = { Enter: 1, ArrowDown: 1, ArrowUp: -1 }[event.key];
        if (step) (event.preventDefault(), body.rows[row + step]?.cells[column].querySelector("textarea").focus());
      };
      return make(row ? "td" : "th", box);
    };
    const remover = (/** @type {number} */ row) =>
      make("button.quiet", { ariaLabel: `Take out row ${row + 1}`, onclick: () => this.#edit("remove", { table, row }) }, "×");
    const line = (/** @type {number} */ row) => make("tr", sizes.map((_, column) => cell(row, column)), make("td", row > 0 && row < rows.length && remover(row)));
    const body = make("tbody", [...rows, []].map((_, row) => line(row)));
    return make("section", make("h3", title), make("table", body));
  }
}
