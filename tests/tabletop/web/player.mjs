// Plays in the page itself, which spares round trips, and looks the table over at each choice.

const all = (/** @type {string} */ selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
const pause = () => new Promise((resume) => setTimeout(resume, 2));

/** Whether all of it is in the window, and in each box round it that scrolls. @param {HTMLElement} element */
function isInView(element) {
  const box = element.getBoundingClientRect();
  const frames = [element.closest("#choices, #hand"), document.documentElement].flatMap((each) => (each ? [each.getBoundingClientRect()] : []));
  return frames.every((frame) => box.left >= frame.left - 1 && box.right <= frame.right + 1 && box.top >= frame.top - 1 && box.bottom <= frame.bottom + 1);
}

/** What is wrong with the table as it is now. */
function faults() {
  const drawn = all("#hand .card, #choices button, #question, #scores h3, #scores dd").filter((each) => each.checkVisibility());
  const found = drawn.filter((each) => !isInView(each)).map((each) => `out of view: ${each.ariaLabel ?? each.textContent}`);
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  for (let text; (text = texts.nextNode()); ) {
    const holder = /** @type {HTMLElement} */ (text.parentElement);
    if (holder.closest("#log li + li") || !text.textContent?.trim() || !holder.checkVisibility()) continue;
    if (parseFloat(getComputedStyle(holder).fontSize) < 9) found.push(`too small: ${text.textContent}`);
  }
  if (document.documentElement.scrollWidth > innerWidth || document.documentElement.scrollHeight > innerHeight) found.push("the page scrolls");
  return found;
}

/** Has the page draw each as if the table had sent it, which spares the bots' moves between. @param {object[]} scenes */
export async function faultsIn(scenes) {
  const [{ refresh }, found, usual] = [await import(new URL("screen.js", location.href).href), new Set(), fetch];
  for (const scene of scenes) {
    window.fetch = /** @type {any} */ (async () => ({ ok: true, headers: new Headers(), json: async () => scene }));
    await refresh();
    faults().forEach((each) => found.add(each));
  }
  window.fetch = usual;
  return [...found];
}

/** Resolves to how many choices it made. */
export async function playToTheEnd(most = Infinity) {
  let [made, luck] = [0, 1];
  for (let waited = 0; !document.querySelector("#prompt.over") && made < most; await pause()) {
    const { revision } = document.body.dataset;
    const open = all("#play .offered:not(.selected), button.choice");
    if (waited++ > 2_000) throw new Error(all("#prompt")[0].innerText);
    if (!open.length || document.querySelector(".sent")) continue;
    const before = all("#choices")[0].firstChild;
    luck = (luck * 75) % 65537;
    open[luck % open.length].click();
    await pause();
    if (before !== all("#choices")[0].firstChild && document.body.dataset.revision === revision) continue; // only half a choice
    while (document.body.dataset.revision === revision && waited++ < 2_000) await pause();
    [made, waited] = [made + 1, document.body.dataset.revision === revision ? waited : 0];
  }
  return made;
}
