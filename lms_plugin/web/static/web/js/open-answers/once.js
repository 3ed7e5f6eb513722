// What a clip that plays once and a text that is read once have in common.

import { phrase } from "../dom.js";
import { request } from "../session.js";

export class Refusal extends Error {}

export class Once {
  #busy = false;

  /** `begin` is called on each press of the button, one at a time. */
  constructor(root, begin) {
    this.root = root;
    this.button = root.querySelector("button");
    this.status = root.querySelector("[role=status]");
    this.progress = root.querySelector("progress");
    this.screen = root.querySelector("[data-screen]");
    this.button?.addEventListener("click", async () => {
      if (this.#busy) return;
      this.#busy = true;
      try {
        await begin();
      } catch (error) {
        this.say(error instanceof Refusal ? error.message : this.#failure);
      }
      this.#busy = false;
    });
  }

  get #failure() {
    const { chance, failed } = this.root.dataset;
    return (chance === "unused" && failed) || phrase("offline");
  }

  say(text) {
    this.status.textContent = text;
  }

  /** Throws a `Refusal` if the server says no. */
  async ask(url, signal) {
    const response = await request(url, { method: "POST", signal });
    if (response.ok) return response;
    if (response.status >= 500) throw new Error(`The server gave status ${response.status}.`);
    throw new Refusal((await response.json().catch(() => ({}))).message ?? phrase("pageFailed"));
  }

  /** Start the server's clock, or read it: `{elapsed, length, text}`. */
  async start(signal) {
    const clock = await (await this.ask(this.root.dataset.startUrl, signal)).json();
    this.root.dataset.chance = "running";
    this.button.querySelector("span").textContent = this.button.dataset.again;
    this.progress.max = clock.length;
    this.progress.value = clock.elapsed;
    return clock;
  }

  /** `state` is "playing", "stopped" or "over". */
  show(state) {
    const hadFocus = this.root.contains(document.activeElement);
    if (state === "over") this.root.dataset.chance = "used";
    this.say(this.root.dataset[state]);
    this.button.hidden = state !== "stopped";
    this.progress.hidden = state !== "playing";
    if (this.screen) this.screen.hidden = state !== "playing";
    if (hadFocus) (this.button.hidden ? this.status : this.button).focus();
  }
}
