import initialise, * as exported from "./lasca_site.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiling;

/**
 * The engine's code, which Workers share. After a failure it is fetched again.
 * @returns {Promise<WebAssembly.Module>}
 */
export function compiled() {
  // Not every host gives the type that compiling from a stream demands.
  compiling ??= fetch(new URL("lasca_site_bg.wasm", import.meta.url)).then(async (response) => {
    const module = await WebAssembly.compile(await response.arrayBuffer());
    await initialise({ module_or_path: module });
    return module;
  }).catch((/** @type {Error} */ cause) => {
    compiling = undefined;
    throw new Error(`The engine could not be loaded (${cause.message}). Check the connection, or try a newer browser.`);
  });
  return compiling;
}

/**
 * The rules and the sessions, on the page's own thread.
 * @returns {Promise<typeof exported>}
 */
export async function engine() {
  await compiled();
  return exported;
}
