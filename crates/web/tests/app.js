// The real program in a scratch folder, and real Chromium on it.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const PROGRAM = process.env.LASCA ?? fileURLToPath(new URL("../../../target/release/lasca", import.meta.url));

function findChromium() {
  const names = ["chromium", "chromium-browser", "google-chrome"];
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? places.find(existsSync);
  if (!found) throw new Error("Chromium is not on the PATH; install it, or set CHROMIUM");
  return found;
}

export class App {
  folder = mkdtempSync(join(tmpdir(), "lasca-"));
  /** What went wrong in any page: a script's error, or something that the security policy blocked. */
  faults = [];

  static async start() {
    const app = new App();
    mkdirSync(join(app.folder, "games"));
    await app.serve();
    app.browser = await chromium.launch({ executablePath: findChromium() });
    return app;
  }

  async serve(port = 0) {
    const flags = ["--no-open", "--port", `${port}`, "--games", "games"];
    this.server = spawn(PROGRAM, ["serve", ...flags], { cwd: this.folder, stdio: ["ignore", "pipe", "ignore"] });
    [this.address] = await once(createInterface(this.server.stdout), "line");
    this.origin = new URL(this.address).origin;
  }

  async kill() {
    this.server.kill("SIGKILL");
    await once(this.server, "exit");
  }

  async stop() {
    await this.browser.close();
    await this.kill();
    rmSync(this.folder, { recursive: true });
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  }

  read(file) {
    return readFileSync(join(this.folder, "games", file), "utf8");
  }

  write(file, text) {
    writeFileSync(join(this.folder, "games", file), text);
  }

  /** A tab of a new visitor who has opened the printed address. */
  async open(fragment, options = {}, prepare = async () => {}) {
    const context = await this.browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const page = await context.newPage();
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => /Content Security Policy/.test(line.text()) && this.faults.push(line.text()));
    await prepare(page);
    await page.goto(`${this.address}#/${fragment}`);
    return page;
  }

  /** A tab on a record that is put in the games' folder. */
  async study(file, record, options, prepare) {
    this.write(file, record);
    const page = await this.open(`game/${file}/1`, options, prepare);
    await page.locator(".board").waitFor();
    return page;
  }
}

export const square = (page, name) => page.locator(`.board button[value=${name}]`);
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();
export const sees = (page, text) => page.locator("main, #trouble").getByText(text).first().waitFor();
/** Waits until a square's label, which is what a screen reader says, has some text in it. */
export const holds = (page, name, text) => page.locator(`.board[aria-busy=false] button[value=${name}][aria-label*="${text}"]`).waitFor();

export async function click(page, ...names) {
  for (const name of names) await square(page, name).click();
}

export async function type(page, text) {
  await page.getByLabel("Type a move").fill(text);
  await page.keyboard.press("Enter");
}
