// Playing what was said in a conversation: her turns, and the clerk's replies.

import { fetchAudio } from "../clips.js";
import { phrase } from "../dom.js";
import { showTrouble } from "../pages.js";
import { ranToEnd, stopPlayback, togglePlayback } from "../playback.js";
import { isTemporary } from "../retry.js";
import { request } from "../session.js";

const VOICE_TYPE = "audio/mp4";
const SLOW_RATE = 0.75;

/** Ask for `url` until the worker is done. Throws if the network or the server fails. */
export async function longPoll(url, signal, onSlow = () => {}) {
  for (;;) {
    signal.throwIfAborted();
    const response = await request(url, { signal: AbortSignal.timeout?.(60_000) });
    if (isTemporary(response)) throw new Error(`The server gave status ${response.status}.`);
    if (response.status !== 204) return response;
    onSlow();
  }
}

/** A sentence that was ready comes with the reply. Null for one that has no sound. */
async function soundOf({ audio, url }, signal) {
  if (audio) {
    const bytes = Uint8Array.from(atob(audio), (character) => character.charCodeAt(0));
    return new Blob([bytes], { type: VOICE_TYPE });
  }
  const response = await longPoll(url, signal).catch(() => null);
  return response?.ok ? response.blob() : null;
}

/**
 * Play a reply's sentences in order. The later ones are made while the first is heard.
 * Resolves to `ended` if it ran to its end, and otherwise as `togglePlayback` does.
 */
export async function sayReply(button, { voice, slow }, signal, options) {
  const rate = slow ? SLOW_RATE : 1;
  for (const sound of voice.map((sentence) => soundOf(sentence, signal))) {
    if (signal.aborted) return "cancelled";
    const outcome = await play(button, async () => ({ blob: await sound, rate }), options);
    if (outcome !== "ended") return outcome;
  }
  return "ended";
}

async function play(button, source, options) {
  const outcome = await togglePlayback(button, source, options);
  return outcome === "heard" && ranToEnd() ? "ended" : outcome;
}

/** Play or stop the bubble that a button belongs to. Resolves as `sayReply` does. */
export async function playBubble(button, signal, options) {
  if (button.getAttribute("aria-pressed") === "true") {
    stopPlayback();
    return "cancelled";
  }
  const { url } = button.dataset;
  if (button.closest("[data-her]"))
    return play(button, async () => ({ blob: await fetchAudio(url) }));
  try {
    return await sayReply(button, await (await longPoll(url, signal)).json(), signal, options);
  } catch {
    if (!signal.aborted) showTrouble(phrase("cannotPlay"));
    return "failed";
  }
}
