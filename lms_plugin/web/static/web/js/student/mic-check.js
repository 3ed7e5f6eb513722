import { onActions, phrase } from "../dom.js";
import { togglePlayback } from "../playback.js";
import { isTemporary, persist } from "../retry.js";
import { recall, remember, request } from "../session.js";
import { Controls } from "./controls.js";
import { judge } from "./levels.js";
import { newId } from "./outbox.js";
import { noteMicrophone } from "./presence.js";

const MAX_SECONDS = 8;

/** She says a phrase and learns whether it was clear. A clear one teaches the assessor her voice. */
export class MicCheck {
  #verdict = "none";
  #blob = null;

  constructor(section) {
    this.section = section;
    this.controls = new Controls(section.querySelector(".controls"), () => this.#render());
    onActions(section, {
      record: () => (this.controls.active ? this.controls.recorder.stop() : this.#check()),
      "listen-check": (button) => togglePlayback(button, this.#blob),
    });
    this.#render();
  }

  /**
   * The id of the check that she passed in this tab, if that was on this microphone. A take much
   * quieter than its check can be refused, so one from any other microphone must have none.
   */
  idFor(microphone) {
    const check = recall("check");
    return check?.microphone === microphone ? check.id : null;
  }

  async #check() {
    // She checks again because something has changed, so the old check goes even if this one fails.
    remember("check", null);
    this.#verdict = "none";
    const recording = await this.controls.record({ maxSeconds: MAX_SECONDS });
    this.#blob = recording?.blob;
    if (recording) this.#verdict = await judge(recording.blob).catch(() => "silent");
    if (recording) noteMicrophone(this.#verdict);
    this.#render();
    if (this.#verdict === "good") {
      this.section.querySelector("[data-passed]").focus();
      const id = newId();
      remember("check", { id, microphone: this.controls.recorder.microphone });
      this.#upload(id, recording.blob);
    }
  }

  #upload(id, body) {
    const url = `${this.section.dataset.url}?id=${id}`;
    persist(async () => {
      if (body !== this.#blob) return;
      const response = await request(url, { method: "PUT", body });
      if (isTemporary(response)) throw new Error(`The check gave status ${response.status}.`);
    });
  }

  /** Show the check afresh. */
  reset() {
    this.#verdict = "none";
    this.#render();
  }

  #render() {
    const verdict = this.#verdict;
    this.section.dataset.verdict = verdict;
    this.controls.render({
      label: phrase(verdict === "none" ? "startCheck" : "checkAgain"),
      status: phrase("check")[verdict],
    });
  }
}
