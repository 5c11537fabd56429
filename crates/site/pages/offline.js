// The service worker, which keeps the whole site for use offline. The build puts `SITE` above this.
/* global SITE */

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
/** Other sites on the same host have caches too. */
const PREFIX = `lasca ${worker.registration.scope} `;
const PAGE_PATIENCE_MS = 3000;

/** @returns {Promise<void>} */
async function install() {
  const cache = await caches.open(PREFIX + SITE.version);
  await Promise.all(SITE.paths.map(async (path) => {
    // Every name but the page's changes with the contents.
    const kept = path === "index.html" ? undefined : await caches.match(path);
    await (kept ? cache.put(path, kept) : cache.add(new Request(path, { cache: path === "index.html" ? "no-cache" : "default" })));
  }));
  await worker.skipWaiting();
}

/**
 * The version before this one stays, for the tabs that still show it.
 * @returns {Promise<void>}
 */
async function activate() {
  const earlier = (await caches.keys()).filter((name) => name.startsWith(PREFIX) && name !== PREFIX + SITE.version);
  await Promise.all(earlier.slice(0, -1).map((name) => caches.delete(name)));
  await worker.clients.claim();
}

/**
 * The page comes from the host if that answers, so that an update shows at once.
 * @param {Request} request
 * @returns {Promise<Response>}
 */
async function answer(request) {
  if (request.mode !== "navigate") return (await caches.match(request)) ?? fetch(request);
  const fresh = await fetch(request.url, { cache: "no-cache", signal: AbortSignal.timeout(PAGE_PATIENCE_MS) }).catch(() => undefined);
  return (fresh?.ok ? fresh : await caches.match("index.html", { cacheName: PREFIX + SITE.version })) ?? fetch(request);
}

worker.addEventListener("install", (event) => event.waitUntil(install()));
worker.addEventListener("activate", (event) => event.waitUntil(activate()));
worker.addEventListener("fetch", (event) => {
  const path = new URL(event.request.url).pathname.slice(new URL(worker.registration.scope).pathname.length);
  const isOurs = event.request.url.startsWith(worker.registration.scope) && (["", "index.html"].includes(path) || path.startsWith("lasca-"));
  if (isOurs) event.respondWith(answer(event.request));
});
