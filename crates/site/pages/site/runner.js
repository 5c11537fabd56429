// An open board: it takes orders, runs searches, saves changes, and publishes what to show.

/** @import { State, Topic } from "../types.js" */
/** @import { Job } from "./lanes.js" */
/** @import { Table } from "./lasca_site.js" */
import { engine } from "./engine.js";
import { isLoading, search } from "./lanes.js";
import { OWN_PREFIX, asset, ownNetworks } from "./networks.js";
import { PROGRESS, games, read, write } from "./store.js";

const FRAME_MS = 50;
/** A running clock is saved this often, and a failed save is tried again as often. */
const BETWEEN_SAVES_MS = 1000;
const BETWEEN_SEARCH_TRIES_MS = 4000;
/** The newest games that one from a link is compared with. */
const RECENT_GAMES = 50;

export class Runner {
  /** @type {Map<string, () => void>} The way to stop each search, by its id. */
  #searches = new Map();
  #lastTick = performance.now();
  /** What was last stored or opened, and when storing was last tried. */
  #saved;
  /** @type {string | undefined} */
  #saveError;
  #isReviewing = false;
  #isClosing = false;
  #hasAskedForAtlas = false;
  #timer = setInterval(() => this.step(), FRAME_MS);
  #table;
  #publish;

  /**
   * @param {Topic} topic
   * @param {(message: string) => void} publish
   * @returns {Promise<Runner>}
   */
  static async open(topic, publish) {
    const [{ Table }, own] = await Promise.all([engine(), ownNetworks()]);
    const file = topic.kind === "game" ? topic.id.file : undefined;
    const table = new Table(JSON.stringify(topic), file && games.record(file), read(PROGRESS), own.map(([name]) => OWN_PREFIX + name));
    return new Runner(table, file, publish);
  }

  /**
   * @param {Table} table
   * @param {string | undefined} file
   * @param {(message: string) => void} publish
   */
  constructor(table, file, publish) {
    this.#table = table;
    this.#publish = publish;
    /** The name that it is stored under, if it has one. */
    this.file = file;
    this.#saved = { record: table.record(), revision: table.revision(), stored: file && read(games.key(file)), triedAt: -Infinity };
    /** Settled once it has closed. */
    this.closed = Promise.withResolvers();
  }

  /**
   * @param {object} order
   * @returns {void}
   */
  obey(order) {
    if (!this.#timer) return;
    this.#tick();
    this.#table.obey(JSON.stringify(order));
    this.step();
  }

  /**
   * @param {boolean} [isWhole] Whether to publish everything, for a tab that has just come.
   * @returns {void}
   */
  step(isWhole = false) {
    if (!this.#timer) return;
    this.#tick();
    if (this.#table.revision() !== this.#saved.revision || performance.now() > this.#saved.triedAt + BETWEEN_SAVES_MS) this.save();
    if (this.#table.go_on()) {
      this.#searches.forEach((stop) => stop());
      [this.file, this.#saved.record, isWhole] = [games.freeName(), undefined, true];
      this.#saved.stored = undefined;
      this.save();
    }
    /** @type {{ id: string, job?: Job }[]} */
    const searches = JSON.parse(this.#table.searches());
    searches.forEach(({ id, job }) => (job ? this.#start(id, job) : this.#searches.get(id)?.()));
    try {
      const progress = this.#table.progress(read(PROGRESS));
      if (progress) write(PROGRESS, progress);
    } catch (error) {
      this.#table.say(`Your progress could not be saved: ${/** @type {Error} */ (error).message}.`);
    }
    const message = this.#table.message(this.#saveError, isWhole);
    if (message) this.#show(message);
    if (this.#isClosing && !this.#isReviewing) this.abandon();
  }

  /** @returns {boolean} */
  isChangedElsewhere() {
    return this.file !== undefined && read(games.key(this.file)) !== this.#saved.stored;
  }

  /** @returns {void} */
  save() {
    const [record, revision] = [this.#table.record(), this.#table.revision()];
    // Time that has passed is no reason for a new file.
    const isDue = this.file ? record !== this.#saved.record || games.isUnsaved(this.file) : revision !== this.#saved.revision;
    Object.assign(this.#saved, { record, revision, triedAt: performance.now() });
    if (!record || !isDue) return;
    if (this.isChangedElsewhere()) {
      this.file = games.freeName();
      this.#table.say("This game was changed in another tab, so yours goes on as a copy.");
    }
    this.file ??= games.all().slice(0, RECENT_GAMES).find((earlier) => this.#table.is_next_turn_of(earlier.record))?.file ?? games.freeName();
    this.#table.stored_as(this.file);
    try {
      games.write(this.file, record);
      this.#saveError = undefined;
    } catch (error) {
      this.#saveError = /** @type {Error} */ (error).message;
    }
    this.#saved.stored = read(games.key(this.file));
  }

  /**
   * A review under way is cut short, and what it has found is saved.
   * @returns {void}
   */
  close() {
    if (!this.#timer) return;
    this.#isClosing = true;
    this.#tick();
    this.save();
    if (this.#isReviewing) this.obey({ command: "stop" });
    else this.abandon();
  }

  /**
   * Ends it without saving.
   * @returns {void}
   */
  abandon() {
    if (!this.#timer) return;
    clearInterval(this.#timer);
    this.#timer = 0;
    this.#searches.forEach((stop) => stop());
    this.#table.free();
    this.closed.resolve(null);
  }

  /** @returns {void} */
  #tick() {
    const now = performance.now();
    this.#table.tick(isLoading() ? 0 : now - this.#lastTick);
    this.#lastTick = now;
  }

  /**
   * @param {string} message
   * @returns {void}
   */
  #show(message) {
    /** @type {{ state: State }} */
    const { state: { view } } = JSON.parse(message);
    this.#isReviewing = view.review_progress !== null;
    this.#publish(message);
    if (view.is_study && view.rules.variant === "classic" && !this.#hasAskedForAtlas) {
      this.#hasAskedForAtlas = true;
      Promise.all([engine(), asset("atlas")]).then(([{ supply }, bytes]) => supply("atlas", bytes), () => {});
    }
  }

  /**
   * A search that fails is reported, and tried again for as long as it is wanted.
   * @param {string} id
   * @param {Job} job
   * @returns {void}
   */
  #start(id, job) {
    let isWanted = true;
    const { stop, done } = search(job, (answer) => {
      if (this.#timer) this.#table.hear(id, answer);
      this.step();
    });
    this.#searches.set(id, () => {
      isWanted = false;
      stop();
    });
    done.then(() => this.#searches.delete(id), (/** @type {Error} */ error) => {
      if (this.#isClosing) this.abandon();
      if (this.#timer) this.#table.say(`The engine is held up: ${error.message}.`);
      setTimeout(() => isWanted && this.#start(id, job), BETWEEN_SEARCH_TRIES_MS);
    });
  }
}
