import { byId, fill, make } from "../../../interpreter/tabletop/web/page/dom.js";

export { byId, fill, make };

/** Resolves to the label of the button that closes it, or to "". @type {(title: string, body: unknown, ...actions: string[]) => Promise<string>} */
export function dialog(title, body, ...actions) {
  const element = byId("dialog");
  const close = make("button", { type: "button", onclick: () => element.close("") }, actions.length ? "Cancel" : "Close");
  const buttons = actions.map((value, at) => make(at ? "button" : "button.primary", { value }, value));
  fill(element, make("form", { method: "dialog" }, make("h2", title), body, make(".buttons", buttons, close)));
  element.returnValue = "";
  element.showModal();
  return new Promise((resolve) => (element.onclose = () => element.open || resolve(element.returnValue)));
}

/** @param {number} time */
export const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });

/** @type {(accept: string, onFiles: (files: File[]) => unknown) => void} */
export function pickFiles(accept, onFiles) {
  const input = byId("picker");
  Object.assign(input, { accept, value: "", onchange: () => input.files.length && onFiles([...input.files]) });
  input.click();
}

/** @param {(files: File[]) => unknown} onFiles */
export function onDrop(onFiles) {
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  document.ondragover = (event) => void (hasFiles(event) && event.preventDefault());
  document.ondrop = (event) => void (hasFiles(event) && (event.preventDefault(), onFiles([...(event.dataTransfer?.files ?? [])])));
}
