import { onActions, phrase } from "../dom.js";
import { showCharts } from "../feedback/charts.js";
import { mountFeedback, present, replay } from "../feedback/feedback.js";
import { refreshPage, showTrouble } from "../pages.js";
import { isPlaying, stopPlayback } from "../playback.js";
import { isTemporary, persist } from "../retry.js";
import { recall, remember, request } from "../session.js";
import { Countdown, everyTick, isDue } from "./clock.js";
import { Controls } from "./controls.js";
import { watchFiles } from "./files.js";
import { KeptList, offerRescue } from "./kept.js";
import { MicCheck } from "./mic-check.js";
import { ModelFirst } from "./model-first.js";
import { Outbox } from "./outbox.js";
import { Parts } from "./parts.js";
import { reportPresence } from "./presence.js";
import { Sheets } from "./sheets.js";
import { Typing } from "./typing.js";

export const mountStudent = (root, leaving) => new StudentPage(root, leaving);

class StudentPage {
  /** For each task whose take the server is marking, the phrase that says so. */
  #marking = new Map();
  #lastTake = null;
  #recording = null;
  /** The turn whose time to prepare she has spent on this page, until she records in it. */
  #prepared = null;
  /** The turn in which she is typing, until its time is up. */
  #typedIn = null;
  #phase = null;
  /** A sheet that was busy when its new version came. */
  #outdated = null;

  constructor(root, leaving) {
    const render = () => this.#render();
    this.root = root;
    this.leaving = leaving;
    this.sheets = new Sheets(root);
    this.controls = new Controls(root.querySelector("#work > .controls"), render);
    this.timer = root.querySelector("[role=timer]");
    this.micCheck = new MicCheck(root.querySelector("#mic-check"));
    this.modelFirst = new ModelFirst(render);
    this.file = watchFiles(root, (blob) => {
      this.#handIn(blob);
      this.#backToWork();
    });
    this.outbox = new Outbox({
      owner: root.dataset.owner,
      url: root.dataset.takesUrl,
      onChange: render,
      onAcknowledged: (take, url) => this.#awaitResult(take.item, url),
    });
    this.kept = new KeptList(root.querySelector("#kept"), this.outbox, () => this.#backToWork());
    const typing = root.querySelector("#typing");
    this.typing = typing && new Typing(typing, (blob) => this.#handIn(blob, { typed: true }));
    this.parts = new Parts((sheet) => this.#forPart(sheet), leaving);
    this.#listen();
    this.#showCheck(!recall("checked") && "needsCheck" in root.dataset);
    for (const { dataset } of this.sheets.all) {
      if (dataset.resultUrl) this.#awaitResult(dataset.sheet, dataset.resultUrl);
    }
    this.outbox.restore();
    everyTick(() => this.#tick(), leaving);
    if (root.dataset.presenceUrl)
      reportPresence(root.dataset.presenceUrl, () => this.#presence, leaving);
  }

  #forPart(sheet) {
    return {
      checkFor: (microphone) => this.micCheck.idFor(microphone),
      awaitResult: (url) => this.#awaitResult(sheet.dataset.sheet, url),
      refresh: () => this.#refresh(sheet),
      setBusy: (busy) => {
        sheet.toggleAttribute("data-busy", busy);
        this.#render();
        if (!busy && sheet === this.#outdated) this.#refresh(sheet);
      },
    };
  }

  /** She is recording, here or in a sheet's own part. */
  get #isSpeaking() {
    return this.controls.active || "busy" in this.sheets.current.dataset;
  }

  get #presence() {
    const unsent = [...this.outbox.takes.values()].some((take) => take.state !== "sending");
    const checking = this.root.querySelector("#work").hidden;
    const doing = this.#isSpeaking ? "recording" : unsent ? "unsent" : "working";
    return { item: this.sheets.item, doing: checking ? "checking" : doing };
  }

  #listen() {
    const { root, leaving: signal } = this;
    onActions(root.querySelector("#work"), {
      record: (button) => {
        if (button !== this.controls.button) return;
        if (this.controls.active) this.controls.recorder.stop();
        else this.#recording = this.#record();
      },
      go: (button) => this.#go(button.dataset.item),
      listen: (button) => replay(button, this.#lastTake),
      start: (button) => this.#post(button),
      "ask-teacher": (button) => this.#post(button),
    });
    onActions(root, {
      "open-check": () => {
        this.micCheck.reset();
        this.#showCheck(true);
        root.querySelector("#mic-check h2").focus();
      },
      "close-check": () => this.#backToWork(),
      "choose-file": () => this.file.click(),
    });
    mountFeedback(root, signal, { hear: (...what) => this.modelFirst.hear(...what) });
    addEventListener(
      "beforeunload",
      (event) => this.outbox.unstored.length && event.preventDefault(),
      { signal },
    );
    signal.addEventListener("abort", async () => {
      stopPlayback();
      this.micCheck.controls.recorder.interrupt();
      this.controls.recorder.interrupt();
      await this.#recording;
      offerRescue(this.outbox);
    });
  }

  #showCheck(shown) {
    stopPlayback();
    this.micCheck.controls.recorder.interrupt();
    this.root.querySelector("#mic-check").hidden = !shown;
    this.root.querySelector("#work").hidden = shown;
    this.root.querySelector(".other-ways [data-action=open-check]").hidden = shown;
    this.controls.help.hidden = true;
    if (!shown) remember("checked", true);
    this.#render();
    if (!shown && !("reading" in this.sheets.current.dataset))
      this.modelFirst.offer(this.sheets.current);
  }

  #go(item) {
    this.sheets.select(item);
    this.#backToWork();
  }

  #backToWork() {
    this.#showCheck(false);
    this.sheets.current.querySelector("h2").focus();
  }

  async #record() {
    const take = this.outbox.create(this.sheets.current, { live: true });
    this.#prepared = null;
    showTrouble("");
    // She may have scrolled down to the button. The reading starts at the top.
    requestAnimationFrame(() => {
      const { current } = this.sheets;
      if (current.getBoundingClientRect().top < 0) current.scrollIntoView();
    });
    const recording = await this.controls.record({
      maxSeconds: this.sheets.current.dataset.maxSeconds ?? this.root.dataset.maxSeconds,
      onChunk: (index, chunk) => {
        take.check = this.micCheck.idFor(this.controls.recorder.microphone);
        this.outbox.append(take, index, chunk);
      },
    });
    if (!recording) return this.outbox.discard(take);
    take.blob = recording.blob;
    this.#lastTake = take;
    take.cut = recording.interrupted;
    if (take.cut && !("exam" in this.root.dataset)) this.outbox.hold(take);
    else this.outbox.send(take);
  }

  #handIn(blob, { typed } = {}) {
    this.outbox.send({ ...this.outbox.create(this.sheets.current, { live: false }), blob, typed });
  }

  async #awaitResult(item, url) {
    const say = (key) => {
      this.#marking.set(item, key);
      this.#render();
    };
    say("marking");
    let html = null;
    while (html === null && !this.leaving.aborted) {
      html = await persist(
        () => poll(url),
        () => say("markingSlowly"),
      );
      if (html === null) say("markingSlowly");
    }
    this.#marking.delete(item);
    if (html) this.#update(item, html);
    else this.#render();
  }

  /** Do what a sheet's button asks, and show what that changed. */
  async #post(button) {
    const item = button.closest("[data-sheet]").dataset.sheet;
    try {
      const response = await request(button.dataset.url, { method: "POST" });
      if (response.status === 400) return showTrouble((await response.json()).message);
      if (!response.ok) return showTrouble(phrase("pageFailed"));
      showTrouble("");
      await this.#update(item, await response.text());
      if (item === this.sheets.item) this.modelFirst.offer(this.sheets.current);
    } catch {
      if (!this.leaving.aborted) showTrouble(phrase("offline"));
    }
  }

  /** Start and stop the recording by the task's timers, and fetch a sheet that is out of date. */
  #tick() {
    const { current } = this.sheets;
    const countdown = new Countdown(current);
    const { turn } = current.dataset;
    if (this.controls.active) {
      if (countdown.over) this.controls.recorder.stop();
    } else if (this.typing) {
      if (countdown.over && turn === this.#typedIn) this.typing.send();
      this.#typedIn = countdown.over ? null : turn;
    } else if (countdown.preparing) {
      this.#prepared = turn;
    } else if (turn && turn === this.#prepared && this.#mayStartUnasked) {
      this.#recording = this.#record();
    }
    if (this.#phaseOf(countdown) !== this.#phase) this.#render();
    const atWork = "reading" in current.dataset;
    countdown.render(this.timer, this.controls.active || !atWork);
    if (!atWork && !this.#isSpeaking && isDue(current, "changesAt")) this.#refresh(current);
  }

  #phaseOf({ over, preparing }) {
    return over ? "timeUp" : preparing ? "prepare" : "ready";
  }

  /** She is never recorded while she is elsewhere, nor cut off while she listens. */
  get #mayStartUnasked() {
    const away = document.hidden || this.root.querySelector("#work").hidden;
    return !away && !isPlaying() && this.controls.button.getAttribute("aria-disabled") === "false";
  }

  async #refresh(sheet) {
    const response = await request(sheet.dataset.url).catch(() => null);
    const html = response?.ok && (await response.text().catch(() => null));
    // She may have begun a take, or a result may have come, meanwhile.
    if (html && sheet.isConnected && !("reading" in sheet.dataset))
      this.#update(sheet.dataset.sheet, html);
  }

  async #update(item, html) {
    if (this.leaving.aborted) return;
    if (this.sheets.of(item)?.hasAttribute("data-busy")) {
      this.#outdated = this.sheets.of(item);
      return;
    }
    if (item === this.sheets.item) stopPlayback();
    const sameTasks = this.sheets.update(html);
    this.#render();
    if (!sameTasks) {
      await this.#recording;
      if (await refreshPage()) showTrouble(phrase("tasksChanged"));
      return;
    }
    // A screen reader that spoke during another take would be recorded.
    if (item === this.sheets.item && !this.#isSpeaking) present(this.sheets.current);
  }

  #render() {
    if (this.leaving.aborted) return;
    const { item, current } = this.sheets;
    const kept = [...this.outbox.takes.values()].find((take) => take.item === item);
    const busy = kept?.state === "sending" ? "sending" : this.#marking.get(item);
    const countdown = new Countdown(current);
    if (this.controls.recorder.state === "recording") countdown.begin();
    this.#phase = this.#phaseOf(countdown);
    const open = "open" in current.dataset && !countdown.over;
    const unheard = this.modelFirst.holdsBack(current);
    const own = "ownControls" in current.dataset;
    const enabled = open && !busy && !kept && !own;
    const status =
      (this.typing && phrase("typed")[busy ?? (!kept && open && "ready")]) ??
      phrase(busy ?? (kept && "seeKept")) ??
      phrase("shut")[current.dataset.stage] ??
      phrase(unheard ?? this.#phase);
    const again = open && !this.typing && current.querySelector("[data-feedback]");
    const label = phrase(again ? "tryAgain" : "record");
    this.root.toggleAttribute("data-own-controls", own);
    this.root.dataset.phase = this.#isSpeaking ? "recording" : busy ? "busy" : "idle";
    this.controls.render({ label, status, enabled: enabled && !unheard });
    this.sheets.render();
    this.parts.update(this.sheets.all, this.root.querySelector("#work").hidden ? null : current);
    this.typing?.render(item, { shown: open && !own && !this.controls.active, enabled });
    showCharts(current);
    this.kept.render((of) => this.sheets.of(of)?.dataset.name ?? "");
    // Old feedback gives way to the plain text from the moment that a new take begins.
    current.toggleAttribute("data-reading", Boolean(this.controls.active || busy || kept));
    for (const part of this.root.querySelectorAll("[data-quiet]"))
      part.inert = this.#isSpeaking;
    // Another page would not know of a take that this browser could not store.
    for (const link of this.root.querySelectorAll("a[data-page], form"))
      link.inert = this.outbox.unstored.length > 0;
    for (const button of this.root.querySelectorAll("[data-action=choose-file]")) {
      button.setAttribute("aria-disabled", String(!enabled));
    }
  }
}

/** One long poll: the page's new parts, null if there is no result yet, or "" if none will come. */
async function poll(url) {
  const response = await request(url, { signal: AbortSignal.timeout?.(60_000) });
  if (isTemporary(response)) throw new Error(`The result gave status ${response.status}.`);
  if (response.status === 204) return null;
  return response.ok ? response.text() : "";
}
