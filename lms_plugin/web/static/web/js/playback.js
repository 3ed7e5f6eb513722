// One player for the whole page, so that two sounds never overlap.

import { fetchAudio, forgetAudio } from "./clips.js";
import { phrase } from "./dom.js";
import { showTrouble } from "./pages.js";

const player = new Audio();
let current = null;
let silenced = false;

player.addEventListener("ended", () => stopPlayback());
// A headset's play button can start it again without us.
player.addEventListener("play", () => silenced && player.pause());
// A prompt's sound or video has controls of its own, and obeys the same two rules.
document.addEventListener("play", ({ target }) => stopPlayback({ except: !silenced && target }), true);

const pageMedia = () => [...document.querySelectorAll("audio, video")];
export const isPlaying = () => Boolean(current) || pageMedia().some((media) => !media.paused);

/** Just after a playback: whether it reached its end, and was not stopped. */
export const ranToEnd = () => player.ended;

/** A reason for not playing that suits the user. */
export class Unplayable extends Error {}

/** Load a teacher's `<audio controls data-url>`. It never plays by itself. */
export async function mountAudio(audio, leaving) {
  audio.addEventListener("error", () => showTrouble(phrase("cannotPlay")));
  try {
    audio.src = URL.createObjectURL(await fetchAudio(audio.dataset.url));
    leaving.addEventListener("abort", () => URL.revokeObjectURL(audio.src));
  } catch {
    if (!leaving.aborted) showTrouble(phrase("cannotPlay"));
  }
}

/**
 * Play or stop for a button. `source` is a Blob, the address of one, or a function that is given
 * `wanted()` and resolves to `{blob, rate}`. `unasked` playback may be blocked without complaint.
 *
 * Resolves when it is over, to `heard`, `blocked`, `failed`, or `cancelled` if it never began.
 */
export function togglePlayback(button, source, { unasked = false } = {}) {
  const wasPlaying = current?.button === button;
  stopPlayback();
  if (wasPlaying || silenced) return Promise.resolve("cancelled");
  button.setAttribute("aria-pressed", "true");
  if (!unasked) showTrouble("");
  return new Promise((resolve) => {
    const turn = (current = { button, resolve, outcome: "cancelled" });
    const wanted = () => current === turn;
    play(source, wanted).then(
      () => (turn.outcome = "heard"),
      (error) => {
        if (!wanted()) return;
        const blocked = error.name === "NotAllowedError";
        turn.outcome = blocked ? "blocked" : "failed";
        stopPlayback();
        // Safari forgets the press during a download. The audio is kept, so the next one works.
        if (blocked) return showTrouble(unasked ? "" : phrase("pressAgain"));
        forgetAudio();
        showTrouble(error instanceof Unplayable ? error.message : phrase("cannotPlay"));
      },
    );
  });
}

async function play(source, wanted) {
  const { blob, rate = 1 } =
    typeof source === "function"
      ? await source(wanted)
      : { blob: source instanceof Blob ? source : await fetchAudio(source) };
  if (!wanted()) return;
  URL.revokeObjectURL(player.src);
  player.src = URL.createObjectURL(blob);
  player.defaultPlaybackRate = player.playbackRate = rate;
  await player.play();
}

export function stopPlayback({ except } = {}) {
  for (const media of pageMedia()) if (media !== except) media.pause();
  player.pause();
  current?.button.setAttribute("aria-pressed", "false");
  current?.resolve(current.outcome);
  current = null;
}

/** While the microphone is open, nothing may play: it would be marked as her voice. */
export function silence(on) {
  silenced = on;
  if (on) stopPlayback();
}
