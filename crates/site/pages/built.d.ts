/** What the build puts at the top of `offline.js`. */
declare const SITE: { version: string; paths: string[] };
