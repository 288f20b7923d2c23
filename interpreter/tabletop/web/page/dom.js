// Every element is made here. A string is only ever appended as a text node, so no name can become markup.

export const byId = (id) => document.getElementById(id);

/** `make("button.primary", {onclick}, "Text", child, [more])`. Children that are false or missing are left out. */
export function make(selector, ...parts) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes.filter(Boolean));
  if (parts[0]?.constructor === Object) Object.assign(element, parts.shift());
  return fill(element, parts);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

/** A name from the rule file, as a heading: `action_row` is "action row". */
export const worded = (name) => name.replaceAll("_", " ");

/** What a zone or track is called where it is drawn: beside its player, it needs no "Player 1's". */
export const titled = (part) => worded(part.label.replace(`Player ${part.seat}'s `, ""));

/** A display's value, as in "11 of 15". */
export const figure = ({ value, out_of }) => spoken(value) + (out_of === undefined ? "" : ` of ${out_of}`);

export const spoken = (value) => (value === null ? "–" : value === true ? "yes" : value === false ? "no" : `${value}`);
