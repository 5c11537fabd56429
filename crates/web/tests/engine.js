// The static site's engine, in Node.

import { readFileSync, readdirSync } from "node:fs";
import { join } from "node:path";

/** The exports of the WebAssembly in a site's folder, with its classic network supplied. */
export async function loadEngine(site) {
  const named = (start) => join(site, readdirSync(site).find((name) => name.startsWith(start)));
  const glue = readFileSync(join(named("lasca-code-"), "site/lasca_site.js"));
  const engine = await import(`data:text/javascript;base64,${glue.toString("base64")}`);
  engine.initSync({ module: readFileSync(join(named("lasca-code-"), "site/lasca_site_bg.wasm")) });
  engine.supply("classic", readFileSync(named("lasca-classic-")));
  return engine;
}

/** Seeded, unfinished positions of random games, each as text and as a task holds it. */
export async function positionsAfter(site, count, plies) {
  const [{ Table }, found] = [await loadEngine(site), []];
  let seed = 1;
  while (found.length < count) {
    const table = new Table(JSON.stringify({ kind: "text", text: "startpos", rules: "classic" }), undefined, undefined, []);
    const view = () => JSON.parse(table.message(undefined, true)).state.view;
    table.tick(0);
    for (let ply = 0; ply < plies(found.length) && !view().is_over; ply++) {
      const { legal } = view();
      seed = (seed * 48271) % 2147483647;
      table.obey(JSON.stringify({ command: "type", with: legal[seed % legal.length] }));
    }
    const { task } = JSON.parse(table.searches()).findLast(({ job }) => job).job;
    if (!view().is_over) found.push({ text: view().position, packed: JSON.parse(task).Analyse[0], table });
  }
  return found;
}
