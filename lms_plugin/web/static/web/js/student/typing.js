import { onActions } from "../dom.js";
import { recall, remember } from "../session.js";

// Safari allows only a few changes of history a second.
const KEEP_AFTER_MS = 500;

/** The box of a student who may type her answers. Each task keeps its own draft. */
export class Typing {
  #drafts = { ...recall("drafts") };
  #item = null;
  #timer;

  constructor(section, onSend) {
    this.section = section;
    this.onSend = onSend;
    this.box = section.querySelector("textarea");
    this.button = section.querySelector("[data-action=send-typed]");
    this.box.addEventListener("input", () => {
      this.#drafts[this.#item] = this.box.value;
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => remember("drafts", this.#drafts), KEEP_AFTER_MS);
    });
    this.box.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) this.button.click();
    });
    onActions(section, { "send-typed": () => this.send() || this.box.focus() });
  }

  /** Hand in what she has written. False if there is nothing. */
  send() {
    const text = this.box.value.trim();
    if (!text) return false;
    this.box.value = "";
    delete this.#drafts[this.#item];
    remember("drafts", this.#drafts);
    this.onSend(new Blob([text], { type: "text/plain" }));
    return true;
  }

  render(item, { shown, enabled }) {
    if (item !== this.#item) this.box.value = this.#drafts[item] ?? "";
    this.#item = item;
    this.section.hidden = !shown;
    this.box.readOnly = !enabled;
    this.button.setAttribute("aria-disabled", String(!enabled));
  }
}
