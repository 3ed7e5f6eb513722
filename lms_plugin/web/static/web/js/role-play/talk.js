// A conversation that is under way: see `role_play/conversation.html`.

import { announce, onActions, parse, phrase } from "../dom.js";
import { showTrouble } from "../pages.js";
import { stopPlayback } from "../playback.js";
import { isTemporary, persist } from "../retry.js";
import { request } from "../session.js";
import { Controls } from "../student/controls.js";
import { Outbox } from "../student/outbox.js";
import { longPoll, playBubble, sayReply } from "./voice.js";

export class Talk {
  /** Why she may not speak now, as a key of `words`. Null when it is her turn. */
  #shut = "waiting";
  #cutOff = false;
  /** Set once it must end as soon as her last turn has been answered. */
  #ending = null;
  #awaited = null;
  #restored = false;

  /**
   * `host` may have `checkFor(microphone)`, `setBusy(busy)`, `refresh()`, and
   * `onEnded(markUrl, again)`, whose address is null if nothing was handed in.
   */
  constructor(root, signal, host = {}) {
    Object.assign(this, { root, signal, host });
    this.latest = Number(root.dataset.latest);
    this.log = root.querySelector("[data-log]");
    this.box = root.querySelector("[data-typing] input");
    const words = root.querySelector("[data-words]").content.children;
    this.words = Object.fromEntries([...words].map((word) => [word.dataset.key, word.textContent]));
    this.controls = new Controls(root.querySelector(".controls"), () => this.#render());
    this.outbox = new Outbox({
      owner: `${root.closest("[data-owner]")?.dataset.owner} ${root.dataset.conversation}`,
      url: root.dataset.turnsUrl,
      onChange: () => this.#render(),
      onAcknowledged: (turn, url) => {
        // One that an earlier page sent, and that is on this page already.
        if (turn.turn > this.latest) this.#awaitReply(url);
      },
    });
    this.#listen();
    this.#resume();
  }

  /** Say the clerk's latest reply. */
  greet() {
    (this.box ?? this.controls.button).focus({ preventScroll: true });
    this.root.scrollIntoView({ block: "nearest" });
    playBubble(this.#replyButton, this.signal, { unasked: true });
  }

  /** Hand it in as it stands, after any turn that she is in the middle of. */
  end({ again = false } = {}) {
    this.#ending ??= { again };
    this.controls.recorder.stop();
    this.#render();
  }

  #listen() {
    const { root, signal } = this;
    onActions(root, {
      record: () => (this.controls.active ? this.controls.recorder.stop() : this.#record()),
      "send-turn": () => this.#sendTyped(),
      "play-bubble": (button) => playBubble(button, signal),
      "give-up": () => this.end(),
      "start-again": () => this.end({ again: true }),
    });
    this.box?.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && !event.isComposing) this.#sendTyped();
    });
    signal.addEventListener("abort", () => this.controls.recorder.interrupt());
    // A sheet that is not shown has no height to scroll.
    const watcher = new ResizeObserver(() => this.#scroll());
    watcher.observe(this.log);
    signal.addEventListener("abort", () => watcher.disconnect());
  }

  async #resume() {
    const { dataset } = this.root;
    if ("pending" in dataset) this.#awaitReply(dataset.latestUrl);
    else this.#shut = null;
    if ("overdue" in dataset) this.end();
    this.#render();
    await this.outbox.restore();
    this.#restored = true;
    this.#render();
  }

  get #isHerTurn() {
    return this.#restored && !this.#shut && !this.#ending && this.outbox.takes.size === 0;
  }

  get #replyButton() {
    return this.log.querySelector("[data-clerk]:last-child [data-action=play-bubble]");
  }

  #newTurn() {
    this.#cutOff = false;
    showTrouble("");
    return this.outbox.create({ dataset: { turn: this.latest + 1 } }, { live: true });
  }

  async #record() {
    const turn = this.#newTurn();
    // Nothing else may end it between the recorder stopping and the turn being sent.
    this.#shut = "waiting";
    this.host.setBusy?.(true);
    const recording = await this.controls.record({ maxSeconds: this.root.dataset.maxSeconds });
    this.#cutOff = Boolean(recording?.interrupted);
    if (recording && !recording.interrupted) {
      const check = this.host.checkFor?.(this.controls.recorder.microphone);
      this.outbox.send({ ...turn, check, blob: recording.blob });
    }
    this.#shut = null;
    this.host.setBusy?.(false);
    this.#render();
  }

  #sendTyped() {
    if (!this.#isHerTurn || !this.box.value.trim()) return;
    stopPlayback();
    this.outbox.send({ ...this.#newTurn(), typed: true, blob: new Blob([this.box.value]) });
    this.box.value = "";
  }

  async #awaitReply(url) {
    if (this.#awaited === url) return;
    this.#awaited = url;
    this.#shut = "waiting";
    const slow = () => this.#close("slow");
    const reply = await persist(async () => {
      if (this.signal.aborted) return null;
      const response = await longPoll(url, this.signal, slow);
      return response.ok && response.json();
    }, slow);
    if (this.signal.aborted) return;
    if (!reply) return this.#lostTrack(phrase("pageFailed"));
    this.latest = reply.number;
    this.log.append(parse(reply.html));
    const said = this.#say(reply);
    this.#scroll();
    this.log.lastElementChild.scrollIntoView({ block: "nearest" });
    this.#close(reply.ended ? "ended" : null);
    if (!reply.ended) return;
    await said;
    this.#ended(reply.markUrl);
  }

  async #say(reply) {
    const text = this.log.lastElementChild.querySelector("[data-reply], [data-failed]").textContent;
    const button = this.#replyButton;
    // She may have moved to another task, and be recording there.
    if (!button || this.root.closest("[hidden]")) return announce(text);
    // A screen reader would talk over the voice, but one who types may not hear that.
    if (this.box) announce(text);
    const outcome = await sayReply(button, reply, this.signal, { unasked: true });
    if (outcome === "blocked" || outcome === "failed") announce(text);
  }

  async #handIn() {
    this.#close("waiting");
    const answer = await persist(
      async () => {
        if (this.signal.aborted) return null;
        const response = await request(this.root.dataset.endUrl, { method: "POST" });
        if (isTemporary(response)) throw new Error(`Ending gave status ${response.status}.`);
        return response.ok ? response.json() : {};
      },
      () => this.#close("slow"),
    );
    if (answer) this.#ended(answer.markUrl);
  }

  #ended(markUrl) {
    if (this.signal.aborted) return;
    this.#close(markUrl ? "marking" : "ended");
    this.host.onEnded?.(markUrl ?? null, Boolean(this.#ending?.again));
  }

  /** The server knows better than this page how things stand. */
  #lostTrack(message) {
    showTrouble(message);
    this.host.refresh?.();
  }

  #close(why) {
    this.#shut = why;
    this.#render();
  }

  #scroll() {
    this.log.scrollTop = this.log.scrollHeight;
  }

  #render() {
    const [unsent] = this.outbox.takes.values();
    if (unsent?.state === "rejected") {
      this.outbox.discard(unsent);
      return this.signal.aborted || this.#lostTrack(unsent.message);
    }
    if (this.signal.aborted) return;
    if (this.#ending && this.#restored && !this.#shut && !unsent) return this.#handIn();
    const idle = this.#cutOff ? "cutOff" : "ready";
    const status =
      unsent?.state === "waiting"
        ? unsent.message
        : this.words[this.#shut ?? (this.#isHerTurn ? idle : "waiting")];
    this.root.dataset.state = this.#isHerTurn ? "ready" : (this.#shut ?? "waiting");
    this.controls.render({ label: this.words.talk, status, enabled: this.#isHerTurn });
    const send = this.root.querySelector("[data-action=send-turn]");
    send?.setAttribute("aria-disabled", String(!this.#isHerTurn));
  }
}
