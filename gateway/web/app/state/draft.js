// One scene's text on its way between the author and the server. It outlives the editor, and lets go of nothing
// until the server has it.

import { ApiError, api } from "../api/http.js";
import { merge, settle } from "../text/merge.js";
import { serial } from "../ui/states.js";
import * as journal from "./journal.js";

/** A save follows this long a pause in typing, and is never put off for longer than the second. */
const [savePause, longestDelay] = [700, 5000];
const [retryPause, requestPatience] = [2000, 20_000];
const versionsRemembered = 8;

/** Fires "text" when the text changes other than by edit, and "state" when anything else does. */
export class Draft extends EventTarget {
  /** Both sides' changes, while they wait for the author's choice. @type {{theirs: Scene, pieces: import("../text/merge.js").Piece[]} | undefined} */
  conflict;
  /** Why the last attempt to save failed. @type {ApiError | undefined} */
  trouble;
  /** The scene has been deleted. Any unsent text is then among the project's refused saves. */
  gone = false;
  /** Whether this device holds the latest unsent text. @type {"yes" | "soon" | "no"} */
  onDevice = "yes";
  /** Resolves when the text may be replaced. */
  atRest = () => Promise.resolve();
  /** Text that was sent without an answer, and may or may not have been stored. @type {string | undefined} */
  #sent;
  #stale = false;
  /** The refused saves that the next good save makes needless. @type {string[]} */
  #keptCopies = [];
  /** @type {Map<string, string>} */
  #versions = new Map();
  #timer = 0;
  #deadline = 0;

  /** @param {string} project @param {Scene} scene The last version that the server and the text have in common. */
  constructor(project, scene) {
    super();
    this.project = project;
    this.scene = scene;
    this.text = scene.text;
    this.path = `/projects/${project}/scenes/${scene.id}`;
    this.#rebase(scene);
  }

  get dirty() {
    return !this.gone && (this.text !== this.scene.text || this.#sent !== undefined);
  }

  /** Whether the server has refused the text for a reason that waiting will not cure. */
  get refused() {
    return this.dirty && !!this.trouble && !this.trouble.passing && this.trouble.status !== 401;
  }

  /** The text of a recent version, which that version's ranges count in. @param {string} version */
  textAt(version) {
    return this.#versions.get(version);
  }

  /** @param {string} text */
  edit(text) {
    this.text = text;
    if (this.onDevice === "yes") this.onDevice = "soon";
    this.#journal();
    this.#deadline ||= Date.now() + longestDelay;
    this.#later(Math.min(savePause, this.#deadline - Date.now()));
    this.dispatchEvent(new Event("state"));
  }

  /** Gives up the unsent text. */
  discard() {
    this.#sent = undefined;
    this.edit(this.scene.text);
  }

  /** Takes up the text that a vanished tab left unsent. @param {journal.Entry} entry */
  async resume(entry) {
    this.#sent = entry.sent;
    this.edit(entry.text);
    await this.#journal();
    if (this.onDevice !== "no") await journal.forget(entry);
    await this.refresh();
  }

  /** Catches up with the server, unless the version that it announced is known. @param {string} [version] */
  async refresh(version) {
    if (version) await this.#syncing;
    if (version === this.scene.version) return;
    this.#stale = true;
    await this.sync();
  }

  /** Resolves once the server has the text, and rejects if it cannot have it now. */
  async flush() {
    do await this.sync();
    while (this.dirty && !this.trouble && !this.conflict);
    if (this.conflict) throw new Error("choose between the two versions of this scene first");
    if (this.dirty) throw this.trouble;
  }

  /** @param {"mine" | "theirs" | "both"} keep */
  async resolve(keep) {
    if (keep === "theirs") await this.#keepOnServer();
    if (!this.conflict) return;
    const { theirs } = this.conflict;
    const text = settle(merge(this.scene.text, this.text, theirs.text), keep);
    if (keep === "theirs") this.#keptCopies = [];
    this.conflict = undefined;
    this.#rebase(theirs);
    this.edit(text);
    this.dispatchEvent(new CustomEvent("text", { detail: { undoable: true } }));
    await this.sync();
  }

  #syncing = Promise.resolve();

  /** One round with the server. It never rejects. */
  sync = () => {
    this.#syncing = this.#round();
    return this.#syncing;
  };

  #round = serial(async () => {
    clearTimeout(this.#timer);
    this.#deadline = 0;
    try {
      if (this.#stale) await this.#pull();
      if (this.dirty && !this.conflict) await this.#push();
      this.trouble = undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.trouble = error;
      if (error.passing || error.status === 401) this.#later(retryPause);
    }
    this.#journal();
    this.dispatchEvent(new Event("state"));
  });

  async #pull() {
    this.#stale = false;
    /** @type {Scene} */
    let theirs;
    try {
      theirs = await this.#request("GET");
    } catch (error) {
      if (error instanceof ApiError && error.status === 404) return this.#vanish();
      this.#stale = true;
      throw error;
    }
    await this.atRest();
    if (this.gone) this.text = this.scene.text;
    const base = theirs.text === this.#sent ? theirs.text : this.scene.text;
    this.#sent = undefined;
    this.gone = false;
    const pieces = merge(base, this.text, theirs.text);
    if (pieces.some((piece) => typeof piece !== "string")) {
      this.conflict = { theirs, pieces };
      return this.#keepOnServer();
    }
    this.conflict = undefined;
    this.text = settle(pieces, "mine");
    this.#rebase(theirs);
    this.dispatchEvent(new CustomEvent("text", { detail: {} }));
  }

  async #push() {
    const { text } = this;
    this.#sent = text;
    this.#journal();
    try {
      this.#rebase({ ...(await this.#request("PUT", text)), text });
      this.#sent = undefined;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      this.#stale = error.passing || [404, 412].includes(error.status);
      if (!error.passing) this.#sent = undefined;
      if (error.details.refused_save_id) this.#keptCopies.push(error.details.refused_save_id);
      if (![404, 412].includes(error.status)) throw error;
      return this.#later(0);
    }
    for (const id of this.#keptCopies.splice(0))
      api.delete(`/projects/${this.project}/refused-saves/${id}`).catch(() => {});
  }

  /** Sends the text against a version that never was, which the server refuses and keeps. */
  async #keepOnServer() {
    const version = "0".repeat(this.scene.version.length);
    await this.#request("PUT", this.text, version).catch((/** @type {ApiError} */ error) => {
      if (!error.details.refused_save_id) throw error;
      this.#keptCopies.push(error.details.refused_save_id);
    });
  }

  async #vanish() {
    // The author may type on while the text is on its way.
    for (let kept; this.dirty && kept !== this.text; await this.#keepOnServer()) kept = this.text;
    this.#keptCopies = [];
    this.conflict = undefined;
    this.gone = true;
  }

  /** @param {string} method @param {string} [text] @returns {Promise<Scene>} */
  #request(method, text, version = this.scene.version) {
    const write = text === undefined ? {} : { body: { text }, version };
    return api.call(method, this.path, { ...write, signal: AbortSignal.timeout(requestPatience) });
  }

  /** @param {Scene} scene */
  #rebase(scene) {
    this.scene = scene;
    this.#versions.set(scene.version, scene.text);
    for (const old of [...this.#versions.keys()].slice(0, -versionsRemembered)) this.#versions.delete(old);
  }

  /** @param {number} delay */
  #later(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.sync, delay);
  }

  #journal = serial(async () => {
    const { project, scene, text } = this;
    const entry = {
      project,
      scene: scene.id,
      base: { version: scene.version, text: scene.text },
      sent: this.#sent,
      text,
    };
    try {
      await (this.dirty ? journal.keep(entry) : journal.forget(entry));
      this.onDevice = text === this.text ? "yes" : "soon";
    } catch {
      this.onDevice = "no";
    }
    this.dispatchEvent(new Event("state"));
  });
}
