// The left side: the list of files, the file that is open, and its problems.

import { contentsOf, isSafe } from "./archive.js";
import { byId, dialog, fill, make, onDrop, pickFiles } from "./dom.js";
import { Editor } from "./editor.js";
import { Grid } from "./grid.js";
import { decode, encode } from "./project.js";

const PAUSE = 120; // milliseconds without typing before a check
const PICTURE = /\.(png|jpe?g|gif|webp|svg)$/i;
const SHEET = /\.(csv|tsv)$/i;

/** Gives a way to go to a line, from 0.
 * @type {(project: import("./project.js").Project, python: import("./python.js").Python, onChecked: () => void, ready: Promise<unknown>) => (file: string, line: number) => void} */
export function showFiles(project, python, onChecked, ready) {
  const editor = new Editor(byId("editor"), python.ask.bind(python), (path, text) => project.change([[path, encode(text)]], true));
  const grid = new Grid(byId("grid"), project, python);
  let [path, asGrid, isChecking] = [project.header.main, false, false];
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  let timer;

  function draw() {
    path = project.files.has(path) ? path : project.header.main;
    const names = [...project.files.keys()].sort((a, b) => a.split("/").length - b.split("/").length || a.localeCompare(b));
    if (byId("file").textContent !== names.join("")) fill(byId("file"), names.map((value) => make("option", { value }, value)));
    byId("file").value = path;
    const text = PICTURE.test(path) || /\.(xlsx|ods|bot)$/i.test(path) ? null : decode(project.files.get(path));
    const hasCards = text !== null && (SHEET.test(path) || path.endsWith(".rules"));
    const shown = text === null ? "other" : asGrid && hasCards ? "grid" : "editor";
    for (const id of ["editor", "grid", "other"]) byId(id).hidden = id !== shown;
    Object.assign(byId("as-text"), { ariaPressed: shown === "editor", disabled: text === null });
    Object.assign(byId("as-grid"), { ariaPressed: shown === "grid", disabled: !hasCards });
    byId("remove").disabled = path === project.header.main;
    if (text === null) fill(byId("other"), preview(path, project.files.get(path)));
    else if (shown === "grid") grid.show(path);
    else editor.show(path, text);
    clearTimeout(timer);
    timer = setTimeout(check, PAUSE);
  }

  async function check() {
    if (isChecking) return;
    isChecking = true;
    await ready;
    const [file, { files }] = [path, project];
    const { result, refusal } = await python.ask("editing.check", { file });
    isChecking = false;
    if (file !== path || files !== project.files) return check();
    /** @type {import("./types.js").Problem[]} */
    const problems = result?.problems ?? [];
    if (result && editor.path === file) editor.mark(problems, result.colours);
    const entry = (/** @type {import("./types.js").Problem} */ { file, range, message, severity }) =>
      make(`li.${severity}`, make("button", { onclick: () => goTo(file, range[0], range[1]) }, make("b", `${file}:${range[0] + 1}`), message));
    fill(byId("problems"), refusal ? make("li.error", refusal) : problems.length ? problems.map(entry) : make("li.well", "All is well."));
    onChecked();
  }

  /** @type {(file: string, line: number, character?: number) => void} */
  function goTo(file, line, character) {
    if (!project.files.has(file)) return;
    [path, asGrid, document.body.dataset.side] = [file, false, "edit"];
    draw();
    editor.goTo(line, character);
  }

  /** A file takes the place of the one with its name, in whichever folder that is. @param {File[]} given */
  async function add(given) {
    const placeOf = (/** @type {string} */ name) => {
      const alike = [...project.files.keys()].filter((each) => each.endsWith(`/${name}`));
      return alike.length === 1 && !project.files.has(name) ? alike[0] : name;
    };
    const files = (await contentsOf(given)).map(([name, bytes]) => /** @type {[string, Uint8Array]} */ ([placeOf(name), bytes]));
    const odd = files.find(([name]) => !isSafe(name) || /\.zip$/i.test(name));
    if (odd) return dialog("That was not added", make("p", `"${odd[0]}" cannot be a file in a project. To open a zip, click Projects.`));
    [path, asGrid] = [files[0][0], SHEET.test(files[0][0])];
    project.change(files);
  }

  byId("file").onchange = () => (([path, asGrid] = [byId("file").value, SHEET.test(byId("file").value)]), draw());
  byId("as-text").onclick = () => ((asGrid = false), draw());
  byId("as-grid").onclick = () => ((asGrid = true), draw());
  byId("add").onclick = async () => {
    const name = make("input", { placeholder: "cards.csv", ariaLabel: "Name" });
    const about = make("p", "Bring in sheets, deck lists or pictures, or drop them on the page. Or name an empty file:");
    const answer = await dialog("Add a file", [about, name], "Make an empty file", "Bring in files");
    const typed = name.value.trim();
    if (answer === "Bring in files") pickFiles("", add);
    else if (answer && (!isSafe(typed) || project.files.has(typed))) dialog("That was not added", make("p", "Give it a plain name that no other file has."));
    else if (answer) project.change([[(path = typed), encode(SHEET.test(typed) ? "name\n" : "")]]);
  };
  byId("remove").onclick = async () =>
    (await dialog(`Take out ${path}?`, make("p", "You can bring it back under Versions."), "Take it out")) && project.change([[path, null]]);
  onDrop(add);
  addEventListener("beforeunload", (event) => void ((grid.pending || project.trouble) && event.preventDefault()));
  project.addEventListener("change", draw);
  draw();
  return goTo;
}

/** @type {(path: string, bytes: any) => unknown} */
function preview(path, bytes) {
  const name = path.replace(/^.*\//, "");
  if (PICTURE.test(path)) {
    const [image, reader] = [make("img", { alt: "" }), new FileReader()];
    // As data, since a blob's address would give an SVG this site's rights if it were opened in a tab.
    reader.onload = () => (image.src = reader.result);
    reader.readAsDataURL(new Blob([bytes], { type: /svg$/i.test(path) ? "image/svg+xml" : "image/png" }));
    return [image, make("p", `To put it on a card, write ${path} in a column called image. For a table in a rule file, also add the line “image: text” under its kind.`)];
  }
  return /\.(xlsx|ods)$/i.test(path)
    ? [make("p", "Edit a workbook in your spreadsheet program, and drop it here again. To use it, write a line such as:"), make("pre", `deck cards of Card from "${name}"`)]
    : make("p", "This file is not text in UTF-8, so it cannot be edited here.");
}
