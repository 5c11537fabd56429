// The two things that the pages can run on, and how a test reaches the games that each stores.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

export const PROGRAM = process.env.LASCA ?? fileURLToPath(new URL("../../../target/release/lasca", import.meta.url));

class Shell {
  /** Starts a program, and returns its first line. */
  async launch(program, words, cwd) {
    this.process = spawn(program, words, { cwd, stdio: ["ignore", "pipe", "ignore"] });
    return (await once(createInterface(this.process.stdout), "line"))[0];
  }

  async kill() {
    if (this.process.kill("SIGKILL")) await once(this.process, "exit");
  }
}

export class Server extends Shell {
  constructor(folder) {
    super();
    [this.folder, this.games] = [folder, join(folder, "games")];
    mkdirSync(this.games);
  }

  async start(port = 0) {
    this.address = await this.launch(PROGRAM, ["serve", "--no-open", "--port", `${port}`, "--games", "games"], this.folder);
  }

  async restart(page) {
    const { hash, port } = new URL(page.url());
    await this.kill();
    await this.start(port);
    await page.goto(this.address + hash);
  }

  files() {
    return readdirSync(this.games).filter((name) => name.endsWith(".txt"));
  }

  read(file) {
    return readFileSync(join(this.games, file), "utf8");
  }

  write(file, record) {
    writeFileSync(join(this.games, file), record);
  }
}

/** A copy of the site, under a sub-path of a plain file server. */
export class Site extends Shell {
  constructor(folder, built) {
    super();
    [this.root, this.copy] = [join(folder, "www"), join(folder, "www/some/where")];
    cpSync(built, this.copy, { recursive: true });
  }

  async start() {
    const greeting = await this.launch("python3", ["-u", "-m", "http.server", "0", "--bind", "127.0.0.1"], this.root);
    this.address = `http://127.0.0.1:${/port (\d+)/.exec(greeting)[1]}/some/where/`;
  }

  restart(page) {
    return page.reload();
  }

  files(page) {
    return page.evaluate(() => Object.keys(localStorage).filter((key) => key.startsWith("lasca/games/")));
  }

  read(file, page) {
    return page.evaluate((name) => localStorage[`lasca/${name}`] ?? JSON.parse(localStorage[`lasca/games/${name}`]).record, file);
  }

  write(file, record, page) {
    return page.addInitScript(([key, text]) => (localStorage[key] ??= text), [`lasca/games/${file}`, JSON.stringify({ format: 1, changed: 1, record })]);
  }
}
