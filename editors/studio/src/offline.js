// A service worker that keeps the whole site, so that it works with no network. A new build takes over once all tabs are closed.

const scope = /** @type {any} */ (globalThis);
const FAMILY = `run-ruleset ${scope.registration.scope} `;

scope.oninstall = (/** @type {any} */ event) =>
  event.waitUntil(caches.open(FAMILY + BUILD).then((cache) => cache.addAll(["./", ...FILES].map((name) => new Request(name, { cache: "no-cache" })))));

scope.onactivate = (/** @type {any} */ event) =>
  event.waitUntil(
    caches.keys().then((names) => Promise.all([scope.clients.claim(), ...names.filter((x) => x.startsWith(FAMILY) && x !== FAMILY + BUILD).map((x) => caches.delete(x))])),
  );

scope.onfetch = (/** @type {any} */ event) =>
  event.respondWith(caches.match(event.request, { cacheName: FAMILY + BUILD, ignoreSearch: true }).then((found) => found ?? fetch(event.request)));
