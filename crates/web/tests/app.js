// The real program in a scratch folder, and a real browser on it.

import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const PROGRAM = process.env.LASCA ?? fileURLToPath(new URL("../../../target/release/lasca", import.meta.url));

function find(variable, names) {
  const places = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? places.find(existsSync);
  if (!found) throw new Error(`${names[0]} is not on the PATH; install it, or set ${variable}`);
  return found;
}

const BROWSERS = {
  chromium: () => chromium.launch({ executablePath: find("CHROMIUM", ["chromium", "chromium-browser", "google-chrome"]) }),
  // This channel drives an ordinary Firefox, over WebDriver BiDi.
  firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: find("FIREFOX", ["firefox-esr", "firefox"]) }),
};

export class App {
  folder = mkdtempSync(join(tmpdir(), "lasca-"));
  /** What went wrong in any page: a script's error, or something that the security policy blocked. */
  faults = [];

  static async start(browser = "chromium") {
    const app = new App();
    mkdirSync(join(app.folder, "games"));
    await app.serve();
    app.browser = await BROWSERS[browser]();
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

  /** Kills the server, starts another on the same port, and brings a tab back to its page. */
  async restart(page) {
    const { hash } = new URL(page.url());
    await this.kill();
    await this.serve(new URL(this.origin).port);
    await page.goto(this.address + hash);
  }

  files() {
    return readdirSync(join(this.folder, "games")).filter((name) => name.endsWith(".txt"));
  }

  /** The record of the game that a tab shows, once it matches a pattern. */
  async saved(page, pattern) {
    const read = async () => {
      const [, file] = /#\/game\/([^/]+)/.exec(await page.evaluate(() => location.hash)) ?? [];
      return file ? this.read(decodeURIComponent(file)) : "";
    };
    for (let tries = 0; tries < 300 && !pattern.test(await read()); tries++) await page.waitForTimeout(50);
    assert.match(await read(), pattern);
    return read();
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
export const follow = (page, name) => page.getByRole("link", { name, exact: true }).click();
export const pick = (page, name) => page.getByRole("radio", { name, exact: true }).check();
export const sees = (page, text) => page.locator("main, #trouble").getByText(text).filter({ visible: true }).first().waitFor();
/** Waits until a square's label, which is what a screen reader says, has some text in it. */
export const holds = (page, name, text) => page.locator(`.board[aria-busy=false] button[value=${name}][aria-label*="${text}"]`).waitFor();

export async function click(page, ...names) {
  for (const name of names) await square(page, name).click();
}

export async function type(page, text) {
  await page.getByLabel("Type a move").fill(text);
  await page.keyboard.press("Enter");
}

/** Starts a game from the Play page, with these choices. */
export async function play(page, ...choices) {
  for (const name of choices) await pick(page, name);
  await page.locator(".start").click();
  await page.locator(".game .board").waitFor();
}

/** Opens one of the panels below the moves, unless it is open. */
export async function panel(page, name) {
  const tab = page.locator(".names").getByRole("button", { name });
  if ((await tab.getAttribute("aria-expanded")) !== "true") await tab.click();
}
