// The page's one websocket. It reconnects for ever, and resumes each project from its cursor.

import { api, prefix } from "./http.js";

const closedUnauthenticated = 4401;
const longestPause = 5000;

/** @typedef {{cursor: string, listener: (event: string, data: any) => void, ready: () => void}} Subscription */

class Socket extends EventTarget {
  /** False from a failure until the next success, each of which fires "change". */
  online = true;
  /** @type {WebSocket | undefined} */
  #connection;
  /** @type {Map<string, Subscription>} */
  #subscriptions = new Map();
  #failures = 0;

  connect() {
    const connection = new WebSocket(`${location.origin.replace("http", "ws")}${prefix}/ws`);
    this.#connection = connection;
    connection.onopen = () => {
      this.#failures = 0;
      for (const project of this.#subscriptions.keys()) this.#subscribe(project);
      this.#become(true);
    };
    connection.onmessage = (message) => this.#receive(JSON.parse(message.data));
    connection.onclose = ({ code }) => {
      this.#become(false);
      for (const subscription of this.#subscriptions.values()) subscription.ready();
      // A browser does not say why a handshake failed, but a request does.
      if (code === closedUnauthenticated || this.#failures === 2) api.get("/me").catch(() => {});
      const pause = Math.min(250 * 2 ** this.#failures++, longestPause);
      setTimeout(() => this.connect(), pause * (0.5 + Math.random() / 2));
    };
  }

  /**
   * Passes on a project's events until the signal aborts. State that is read after the promise resolves is
   * kept fresh: by events, or by "resync" if some were missed.
   * @param {string} project @param {Subscription["listener"]} listener @param {AbortSignal} signal
   * @returns {Promise<void>}
   */
  follow(project, listener, signal) {
    return new Promise((resolve) => {
      let late = false;
      /** @type {Subscription} */
      const subscription = {
        cursor: "",
        listener,
        ready() {
          if (late && this.cursor) listener("resync", {});
          late = !this.cursor;
          resolve();
        },
      };
      this.#subscriptions.set(project, subscription);
      this.#subscribe(project);
      // A proxy that swallows websockets must not keep the book from opening.
      setTimeout(() => subscription.cursor || subscription.ready(), this.online ? 1000 : 0);
      signal.addEventListener("abort", () => {
        if (this.#subscriptions.get(project) !== subscription) return;
        this.#subscriptions.delete(project);
        this.#send({ op: "unsubscribe", project_id: project });
      });
    });
  }

  /** @param {string} project */
  #subscribe(project) {
    const subscription = this.#subscriptions.get(project);
    if (subscription) this.#send({ id: project, op: "subscribe", project_id: project, after: subscription.cursor });
  }

  /** @param {object} request */
  #send(request) {
    if (this.#connection?.readyState === WebSocket.OPEN) this.#connection.send(JSON.stringify(request));
  }

  /** @param {{id?: string, result?: string, error?: Fault, event?: string, project_id?: string, cursor?: string, data?: any}} frame */
  #receive(frame) {
    const project = frame.project_id ?? frame.id ?? "";
    const subscription = this.#subscriptions.get(project);
    if (!subscription) return;
    subscription.cursor = frame.cursor ?? frame.result ?? subscription.cursor;
    if (frame.event) return subscription.listener(frame.event, frame.data);
    subscription.ready();
    if (frame.error) setTimeout(() => this.#subscribe(project), longestPause);
  }

  /** @param {boolean} online */
  #become(online) {
    if (online === this.online) return;
    this.online = online;
    this.dispatchEvent(new Event("change"));
  }
}

export const socket = new Socket();
