// Every element is made here. A string is only ever appended as a text node, so no name can become markup.

/** @type {(id: string) => any} */
export const byId = (id) => document.getElementById(id);

/**
 * `make("button.primary", {onclick}, "Text", child, [more])`. Children that are false or missing are left out.
 * @param {string} selector
 * @param {...any} parts
 * @returns {any}
 */
export function make(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (parts[0]?.constructor === Object) Object.assign(element, parts.shift());
  return fill(element, parts);
}

/** @type {(element: HTMLElement, ...children: any[]) => HTMLElement} */
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** @type {Record<string, string>} */
let known = {};

/** @param {Record<string, string>} names by seat */
export const setNames = (names) => (known = names);

/** With the names that people have given, in place of "Player 2". @param {string} text */
export const named = (text, names = known) => text.replace(/\bPlayer (\d+)\b/g, (whole, seat) => names[seat] ?? whole);

/** @param {number} seat */
export const nameOf = (seat) => named(`Player ${seat}`);

/** @param {string[]} words */
export const listed = (words) => new Intl.ListFormat("en-GB").format(words);

/** A name from the rule file, as a heading: `action_row` is "action row". @param {string} name */
export const worded = (name) => name.replaceAll("_", " ");

/** What a zone or track is called beside its player, where it needs no "Player 1's". @param {import("./types.js").Part} part */
export const titled = (part) => named(worded(part.label.replace(`Player ${part.seat}'s `, "")));

/** A display's value, as in "11 of 15". @param {import("./types.js").Figure} shown */
export const figure = ({ value, out_of }) => spoken(value) + (out_of === undefined ? "" : ` of ${out_of}`);

/** @param {unknown} value */
export const spoken = (value) => (value === null ? "–" : value === true ? "yes" : value === false ? "no" : named(`${value}`));
