// The take's recording, and the word that its teacher is at.

import { onActions } from "../dom.js";
import { moveTo } from "../feedback/words.js";
import { mountAudio } from "../playback.js";
import { recall, remember } from "../session.js";

const WORDS = "[data-word][role=button], [data-start]";
const FASTER = 1.5;
// A word's edges are only known to a frame of the speech model.
const LEAD_S = 0.1;

export class Player {
  #at = -1;

  constructor(root, leaving) {
    this.card = root.querySelector("[data-take-card]");
    this.audio = root.querySelector("[data-take-audio]");
    this.card.addEventListener("focusin", ({ target }) => this.#note(target));
    this.card.addEventListener("click", ({ target }) => {
      const word = target.closest(WORDS);
      if (!word) return;
      this.#goTo(word);
      // A word of a reading opens its panel instead.
      if (!word.matches("[data-word]")) this.#whenLoaded((audio) => audio.play());
    });
    if (!this.audio) return;
    this.loaded = mountAudio(this.audio, leaving);
    this.audio.addEventListener("timeupdate", () => this.#follow());
    const faster = root.querySelector("[data-action=faster]");
    const setSpeed = (isFast) => {
      this.audio.defaultPlaybackRate = this.audio.playbackRate = isFast ? FASTER : 1;
      faster.setAttribute("aria-pressed", String(isFast));
      remember("faster", isFast);
    };
    setSpeed(recall("faster") ?? false);
    onActions(root, { faster: () => setSpeed(!recall("faster")) });
    this.#offerSources(root, leaving);
  }

  get words() {
    return [...this.card.querySelectorAll(WORDS)];
  }

  /** The one that she last chose, if any. */
  get word() {
    return this.words[this.#at];
  }

  toggle() {
    this.#whenLoaded((audio) => (audio.paused ? audio.play() : audio.pause()));
  }

  /** While it plays, a step is from the word that she is hearing. */
  step(by) {
    const { words } = this;
    const heard = this.audio?.paused === false ? words.findIndex((word) => word.matches(".now")) : -1;
    const from = heard < 0 ? this.#at : heard;
    this.#goTo(words[Math.min(Math.max(from + by, 0), words.length - 1)]);
  }

  nextMarked() {
    const { words } = this;
    const onward = [...words.slice(this.#at + 1), ...words];
    this.#goTo(onward.find((word) => word.matches(".word:not(.good)")));
  }

  /** Bring the keyboard back to the take, from a box. */
  focus() {
    if (this.word) return focusOn(this.word);
    this.card.tabIndex = -1;
    this.card.focus({ preventScroll: true });
  }

  /** They have been replaced, and the focus may have gone with them. */
  wordsChanged() {
    if (document.activeElement === document.body) this.focus();
  }

  #note(target) {
    if (target.matches(WORDS)) this.#at = this.words.indexOf(target);
  }

  #goTo(word) {
    if (!word) return;
    focusOn(word);
    this.#note(word);
    const { start } = word.dataset;
    if (start) this.#whenLoaded((audio) => (audio.currentTime = Math.max(start - LEAD_S, 0)));
  }

  #follow() {
    const time = this.audio.currentTime + LEAD_S;
    const now = !this.audio.paused && this.words.findLast(({ dataset }) => dataset.start <= time);
    this.card.querySelector(".now")?.classList.remove("now");
    if (now) now.classList.add("now");
  }

  #whenLoaded(action) {
    // A pause that overtakes a play rejects it, and the element reports its own errors.
    this.loaded?.then(() => action(this.audio)).catch(() => {});
  }

  /** A `[data-source]` button chooses which copy of the recording plays. */
  #offerSources(root, leaving) {
    root.addEventListener("click", ({ target }) => {
      const button = target.closest("button[data-source]");
      if (!button) return;
      const { audio } = this;
      const [time, wasPlaying] = [audio.currentTime, !audio.paused];
      for (const other of root.querySelectorAll("button[data-source]"))
        other.setAttribute("aria-pressed", String(other === button));
      audio.dataset.url = button.dataset.source;
      this.loaded = mountAudio(audio, leaving);
      this.#whenLoaded(() => ((audio.currentTime = time), wasPlaying && audio.play()));
    });
  }
}

function focusOn(word) {
  if (word.matches("[data-word]")) return moveTo(word);
  if (!word.hasAttribute("tabindex")) word.tabIndex = -1;
  word.focus();
}
