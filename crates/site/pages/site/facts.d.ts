// The build writes `facts.js`, so that the first page needs no WebAssembly.

import type { About, Opponents } from "../types.js";

declare const facts: { about: About; opponents: Opponents; assets: Record<string, { path: string; bytes: number }> };
export default facts;
