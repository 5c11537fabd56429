// A real browser on the app: on `lasca serve`, or if `SITE` names a folder, on the static site in it.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium, firefox } from "playwright-core";
import { PROGRAM, Server, Site } from "./shells.js";

export const IS_SITE = Boolean(process.env.SITE);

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
  shell = IS_SITE ? new Site(this.folder, process.env.SITE) : new Server(this.folder);
  /** What went wrong in any page: a script's error, or something that the security policy blocked. */
  faults = [];

  static async start(browser = "chromium") {
    const app = new App();
    await app.shell.start();
    app.browser = await BROWSERS[browser]();
    return app;
  }

  async stop() {
    await this.browser.close();
    await this.shell.kill();
    rmSync(this.folder, { recursive: true });
  }

  /** Ends what runs a tab's game without warning, and brings the tab back to its page. */
  restart(page) {
    return this.shell.restart(page);
  }

  run(...words) {
    return execFileSync(PROGRAM, words, { cwd: this.folder, encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  }

  /** The names of the stored games. */
  files(page) {
    return this.shell.files(page);
  }

  read(file, page) {
    return this.shell.read(file, page);
  }

  /** Waits until the stored record of the game that a tab shows matches a pattern. */
  async saved(page, pattern) {
    const read = async () => {
      const [, file] = /#\/game\/([^/?]+)/.exec(await page.evaluate(() => location.hash)) ?? [];
      return file ? this.read(decodeURIComponent(file), page) : "";
    };
    for (let tries = 0; tries < 300 && !pattern.test(await read()); tries++) await page.waitForTimeout(50);
    assert.match(await read(), pattern);
  }

  /** A tab of a new visitor. Those of earlier ones are closed, so that their searches end. */
  async open(fragment, options = {}, prepare = async () => {}) {
    if (!options.keepsOthers) for (const earlier of this.browser.contexts()) await earlier.close();
    const context = await this.browser.newContext({ viewport: { width: 1440, height: 900 }, ...options });
    const page = await context.newPage();
    page.on("pageerror", (error) => this.faults.push(error.message));
    page.on("console", (line) => /Content.Security.Policy/.test(line.text()) && this.faults.push(line.text()));
    await prepare(page);
    await page.goto(`${this.shell.address}#/${fragment}`);
    return page;
  }

  /** A tab on a record that is put among the games. */
  async study(file, record, options, prepare = async () => {}) {
    const page = await this.open(`game/${file}/1`, options, async (blank) => {
      await this.shell.write(file, record, blank);
      await prepare(blank);
    });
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
