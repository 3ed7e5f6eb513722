// One student's takes that the server does not have yet.
//
// A take's state is `interrupted` or `rejected` while she must choose what to do with it,
// `sending` while it goes up, and `waiting` between tries.

import { phrase } from "../dom.js";
import { isTemporary, persist } from "../retry.js";
import { request } from "../session.js";
import { now } from "./clock.js";
import { appendChunk, loadTakes, removeTake, saveTake } from "./device.js";

// An upload on a dead network can hang for many minutes. Slower than this, it starts again.
const SLOWEST_BYTES_PER_MS = 8;
const GRACE_MS = 30_000;

class ServerTrouble extends Error {}

export class Outbox {
  takes = new Map();

  /** `onAcknowledged(take, resultUrl)` is called once the server has a take for good. */
  constructor({ owner, url, onChange, onAcknowledged }) {
    Object.assign(this, { owner, url, onChange, onAcknowledged });
  }

  /** Take up what an earlier page left on this device. */
  async restore() {
    for (const take of await loadTakes(this.owner)) {
      if (this.takes.has(take.id)) continue;
      take.stored = true;
      this.takes.set(take.id, take);
      if (take.state === "interrupted") take.cut = true;
      else this.#upload(take);
    }
    this.onChange();
  }

  /** Until it is sent, a take is stored as interrupted: that is what a reload would make it. */
  create(sheet, { live }) {
    const { sheet: item, turn } = sheet.dataset;
    return { id: newId(), owner: this.owner, item, turn, live, began: now(), state: "interrupted" };
  }

  append(take, index, chunk) {
    take.type ||= chunk.type;
    appendChunk(take, index, chunk);
  }

  /** Keep a take that was cut off, for her to send or delete. */
  hold(take) {
    this.#keep(take);
    this.onChange();
  }

  send(take) {
    // The upload starts first, and never waits for the disk.
    this.#upload(take);
    this.#keep(take);
    this.onChange();
  }

  discard(take) {
    this.takes.delete(take.id);
    removeTake(take);
    this.onChange();
  }

  /** Takes that closing this page would lose. */
  get unstored() {
    return [...this.takes.values()].filter((take) => take.stored === false);
  }

  #keep(take) {
    take.type = take.blob.type;
    this.takes.set(take.id, take);
    take.saving = saveTake(take).then((stored) => {
      take.stored = stored;
      this.onChange();
    });
  }

  async #upload(take) {
    take.state = "sending";
    const answer = await persist(
      () => this.#put(take),
      (error) => {
        take.state = "waiting";
        take.message = error instanceof ServerTrouble ? error.message : phrase("noConnection");
        this.onChange();
      },
    );
    if (!answer) return;
    if (answer.resultUrl) {
      this.onAcknowledged(take, answer.resultUrl);
      this.discard(take);
    } else {
      Object.assign(take, { state: "rejected", message: answer.message ?? phrase("notAccepted") });
      this.onChange();
    }
  }

  async #put({ id, owner, item, check, turn, began, live, cut, typed, blob }) {
    const told = Object.entries({ id, owner, item, check, turn, began, live, cut, typed });
    const query = new URLSearchParams(told.filter(([, value]) => value));
    const response = await request(`${this.url}?${query}`, {
      method: "PUT",
      body: blob,
      signal: AbortSignal.timeout?.(GRACE_MS + Math.ceil(blob.size / SLOWEST_BYTES_PER_MS)),
    });
    if (response.ok) return response.json();
    const { message } = await response.json().catch(() => ({}));
    if (isTemporary(response)) throw new ServerTrouble(message ?? phrase("serverTrouble"));
    return { message };
  }
}

// `crypto.randomUUID` is missing on plain HTTP, where a file can still be uploaded.
export function newId() {
  const bytes = crypto.getRandomValues(new Uint8Array(16));
  return Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
}
