// A clip that plays once. It is loaded whole, and shown to play, before the play is spent.

import { phrase } from "../dom.js";
import { stopPlayback } from "../playback.js";
import { Once, Refusal } from "./once.js";

// The answer to her first press takes a moment, and must not cost her the first word.
const NOT_WORTH_SKIPPING_S = 1;

export function mount(root, leaving) {
  const player = root.querySelector("audio, video");
  let playing = false;

  const once = new Once(root, async () => {
    stopPlayback();
    if (!player.src) await load();
    await proveItPlays();
    const { elapsed } = await once.start(leaving);
    playing = true;
    // A player that is at its end would begin again.
    if (elapsed > Math.max(player.duration - NOT_WORTH_SKIPPING_S, NOT_WORTH_SKIPPING_S))
      return stop("over");
    player.currentTime = elapsed < NOT_WORTH_SKIPPING_S ? 0 : elapsed;
    once.show("playing");
    await player.play().catch(() => stop("stopped"));
  });

  async function load() {
    if (root.dataset.chance === "unused") once.say(root.dataset.loading);
    const response = await once.ask(root.dataset.loadUrl, leaving);
    player.src = URL.createObjectURL(await response.blob());
  }

  async function proveItPlays() {
    try {
      await player.play();
      player.pause();
    } catch (error) {
      // Safari forgets the press during a download. The clip is kept, so the next one works.
      if (error.name === "NotAllowedError") throw new Refusal(phrase("pressAgain"));
      if (error.name !== "AbortError") unload();
      throw error;
    }
  }

  function unload() {
    URL.revokeObjectURL(player.src);
    player.removeAttribute("src");
    player.load();
  }

  function stop(state) {
    if (!playing) return;
    playing = false;
    once.show(state);
    if (state === "over") unload();
  }

  player.addEventListener("timeupdate", () => (once.progress.value = player.currentTime));
  player.addEventListener("pause", () => player.paused && stop(player.ended ? "over" : "stopped"));
  player.addEventListener("error", () => stop("stopped"));
  // A headset's play button must not take it up from where it stopped.
  player.addEventListener("playing", () => playing || player.pause());
  player.addEventListener("contextmenu", (event) => event.preventDefault());
  leaving.addEventListener("abort", unload);
}
