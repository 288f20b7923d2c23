// The text editor. All that it knows of the language, it asks of Python.

import { acceptCompletion, autocompletion, moveCompletionSelection, selectedCompletion } from "@codemirror/autocomplete";
import { indentWithTab, isolateHistory } from "@codemirror/commands";
import { indentService, indentUnit } from "@codemirror/language";
import { lintGutter, setDiagnostics } from "@codemirror/lint";
import { Annotation, EditorState, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, hoverTooltip, keymap } from "@codemirror/view";
import { basicSetup } from "codemirror";
import { make } from "./dom.js";

const fromOutside = Annotation.define();
const recolour = StateEffect.define();
const colouring = StateField.define({
  create: () => Decoration.none,
  update: (marks, change) => /** @type {any} */ (change.effects.find((each) => each.is(recolour)))?.value ?? marks.map(change.changes),
  provide: (field) => EditorView.decorations.from(field),
});

/** @type {(text: import("@codemirror/state").Text, line: number, character: number) => number} */
function offset(text, line, character) {
  const { from, to } = text.line(Math.min(line + 1, text.lines));
  return Math.min(from + character, to);
}

/** The first, unless the arrow keys have picked another. Enter is left for new lines. @param {EditorView} view */
const takeOffer = (view) => Boolean(selectedCompletion(view.state) || moveCompletionSelection(true)(view)) && acceptCompletion(view);

/** A line that ends with a colon opens a block. */
const indenting = indentService.of((context, at) => {
  const { text, from } = context.lineAt(at, -1);
  return context.lineIndent(from, -1) + (/^[^#]*:\s*$/.test(text) ? context.unit : 0);
});

export class Editor {
  path = "";
  /** @type {Map<string, EditorState>} so that each file keeps its place and its undo */
  #states = new Map();
  #extensions;

  /**
   * @param {HTMLElement} parent
   * @param {(route: string, request: object) => Promise<import("./types.js").Answer>} ask
   * @param {(path: string, text: string) => void} onTyped
   */
  constructor(parent, ask, onTyped) {
    /** @type {(route: string, state: EditorState, at: number) => Promise<any>} */
    const askAt = async (route, { doc }, at) => {
      const { number, from } = doc.lineAt(at);
      return this.path.endsWith(".rules") ? (await ask(route, { file: this.path, line: number - 1, character: at - from })).result : null;
    };
    /** @type {import("@codemirror/autocomplete").CompletionSource} */
    const complete = async (context) => {
      const { state, pos, explicit } = context;
      const items = (explicit || context.matchBefore(/[\p{L}_."{]/u)) && (await askAt("editing.complete", state, pos));
      if (!items?.length) return null;
      const options = items.map((/** @type {any} */ { label, text, detail, about }) => ({ label, apply: text, detail: detail ?? "", info: about ?? undefined }));
      return { from: offset(state.doc, items[0].range[0], items[0].range[1]), options, validFor: /^[\p{L}\d_]*$/u };
    };
    const help = hoverTooltip(async ({ state }, pos) => {
      const [, , code, about] = (await askAt("editing.hover", state, pos))?.match(/^(`+).*\n([^]*)\n\1\n?([^]*)$/) ?? [];
      return code ? { pos, above: true, create: () => ({ dom: make(".help", make("pre", code), about && make("p", about.replaceAll(/\\(.)/g, "$1"))) }) } : null;
    });
    this.#extensions = [
      keymap.of([{ key: "Tab", run: takeOffer }, indentWithTab]),
      indenting,
      // The browser sends an undo to whatever was last typed in, even if that is now hidden.
      EditorState.changeFilter.of((change) => !parent.hidden || Boolean(change.annotation(fromOutside))),
      basicSetup,
      EditorView.lineWrapping,
      indentUnit.of("    "),
      EditorView.theme({}, { dark: true }),
      EditorView.contentAttributes.of({ "aria-label": "Rules" }),
      EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
      autocompletion({ override: [complete], selectOnOpen: false }),
      lintGutter(),
      colouring,
      help,
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((each) => each.annotation(fromOutside))) onTyped(this.path, state.doc.toString());
      }),
    ];
    this.view = new EditorView({ parent });
  }

  /** Only the stretch that differs is replaced, so the cursor stays. @type {(path: string, written: string) => void} */
  show(path, written) {
    if (path !== this.path) {
      this.#states.set(this.path, this.view.state);
      this.view.setState(this.#states.get(path) ?? EditorState.create({ doc: written, extensions: this.#extensions }));
      this.path = path;
    }
    const [old, text] = [this.view.state.doc.toString(), this.view.state.toText(written).toString()];
    if (old === text) return;
    let [from, end] = [0, 0];
    while (old[from] === text[from]) from++;
    while (end < Math.min(old.length, text.length) - from && old.at(-1 - end) === text.at(-1 - end)) end++;
    const changes = { from, to: old.length - end, insert: text.slice(from, text.length - end) };
    this.view.dispatch({ changes, annotations: [fromOutside.of(true), isolateHistory.of("full")] });
  }

  /** @type {(problems: import("./types.js").Problem[], colours: [number, number, number, number, string][]) => void} */
  mark(problems, colours) {
    const { state } = this.view;
    const stretch = (/** @type {any[]} */ range) => ({ from: offset(state.doc, range[0], range[1]), to: offset(state.doc, range[2], range[3]) });
    const marks = colours.map((each) => ({ ...stretch(each), sort: each[4] })).filter(({ from, to }) => from < to);
    this.view.dispatch(
      setDiagnostics(state, problems.filter(({ file }) => file === this.path).map(({ range, message, severity }) => ({ ...stretch(range), message, severity }))),
      { effects: recolour.of(/** @type {any} */ (Decoration.set(marks.map(({ from, to, sort }) => Decoration.mark({ class: `is-${sort}` }).range(from, to)), true))) },
    );
  }

  /** Both count from 0. @param {number} line */
  goTo(line, character = 0) {
    const anchor = offset(this.view.state.doc, line, character);
    this.view.dispatch({ selection: { anchor }, effects: EditorView.scrollIntoView(anchor, { y: "center" }) });
    this.view.focus();
  }
}
