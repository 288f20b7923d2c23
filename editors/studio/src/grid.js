// A file's cards as a grid. Python reads and writes the cells, so the grid agrees with the game.

import { fill, make } from "./dom.js";
import { decode, encode } from "./project.js";

export class Grid {
  #path = "";
  /** @type {Uint8Array | undefined} the file as the grid has it */
  #shown;
  #queue = Promise.resolve();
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
  }

  /** @param {string} path */
  async show(path) {
    const bytes = this.project.files.get(path);
    if (path === this.#path && bytes === this.#shown) return;
    [this.#path, this.#shown] = [path, bytes];
    const { result, refusal } = await this.python.ask("card_grids.grids", { file: path, text: decode(bytes) });
    if (path !== this.#path) return;
    const focused = this.parent.contains(document.activeElement) && document.activeElement?.ariaLabel;
    const none = make("p.empty", refusal ?? "This file has no table of cards. They may be in a sheet: choose it in the list of files.");
    fill(this.parent, result?.length ? [result.map(this.#table, this), make("p.empty", "To paste from a spreadsheet, click the cell where its top left corner is to go.")] : none);
    [...this.parent.querySelectorAll("textarea")].find((each) => each.ariaLabel === focused)?.focus();
  }

  /** One at a time, each on the text that the last gave. @type {(route: string, request: object, isRedrawn: boolean) => void} */
  #edit(route, request, isRedrawn) {
    const file = this.#path;
    this.pending++;
    this.#queue = this.#queue.then(async () => {
      const { result, refusal } = await this.python.ask(`card_grids.${route}`, { file, text: decode(this.project.files.get(file)), ...request });
      this.pending--;
      if (refusal) return void this.parent.prepend(make("p.refusal", refusal));
      const bytes = encode(result);
      if (!isRedrawn && file === this.#path) this.#shown = bytes;
      this.project.change([[file, bytes]], !isRedrawn);
    });
  }

  /** It has an empty row and an empty column to type in. @type {(grid: {title: string, rows: string[][]}, table: number) => HTMLElement} */
  #table({ title, rows }, table) {
    const width = Math.max(...rows.map((each) => each.length)) + 1;
    const sizes = Array.from({ length: width }, (_, at) => Math.min(44, Math.max(4, ...rows.map((each) => each[at]?.length ?? 0))));
    const cell = (/** @type {number} */ row, /** @type {number} */ column) => {
      const value = rows[row]?.[column] ?? "";
      const box = make("textarea", { value, rows: 1, cols: sizes[column], spellcheck: false, ariaLabel: `${title}, row ${row + 1}, column ${column + 1}` });
      const put = (/** @type {string} */ typed, /** @type {boolean} */ is_pasted) => this.#edit("put", { table, row, column, typed, is_pasted }, is_pasted);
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
      make("button.quiet", { ariaLabel: `Take out row ${row + 1}`, onclick: () => this.#edit("remove", { table, row }, true) }, "×");
    const line = (/** @type {number} */ row) => make("tr", sizes.map((_, column) => cell(row, column)), make("td", row > 0 && row < rows.length && remover(row)));
    const body = make("tbody", [...rows, []].map((_, row) => line(row)));
    return make("section", make("h3", title), make("table", body));
  }
}
