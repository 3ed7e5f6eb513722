// What a page does with a take's feedback. `feedback.py` renders it.

import { clip, fetchAudio, forgetAudio } from "../clips.js";
import { announce, onActions } from "../dom.js";
import { forgetVoices, hearModel } from "../model-voice.js";
import { stopPlayback, togglePlayback } from "../playback.js";
import { watchCharts } from "./charts.js";
import { watchWords } from "./words.js";

// A word's edges are only known to a frame of the speech model.
const MARGIN_S = 0.06;

/** Tell the student, and her screen reader, about feedback that has just arrived. */
export function present(sheet) {
  const summary = sheet.querySelector("[data-summary]");
  if (!summary) return;
  announce(summary.textContent.replace(/\s+/g, " ").trim());
  summary.scrollIntoView({ block: "nearest" });
}

/** Replay the take: from memory if it was made on this page, or else from the server. */
export function replay(button, recent) {
  const { take, audioUrl } = button
    .closest("[data-sheet]")
    .querySelector("[data-feedback]").dataset;
  const own = recent?.id === take && recent.live;
  togglePlayback(button, own ? recent.blob : audioUrl);
}

/** For a page that has nothing else to bring to life. */
export const mount = (root, leaving) => mountFeedback(root, leaving);

/** Bring to life all the feedback inside `root`, now or later. */
export function mountFeedback(root, leaving, { hear = hearModel } = {}) {
  watchWords(root);
  watchCharts(root);
  onActions(root, {
    "hear-model": (button) => {
      hear(button, { word: button.closest("[data-close-up]")?.dataset.closeUp });
    },
    "hear-comment": (button) => togglePlayback(button, button.dataset.url),
    "hear-take": (button) => {
      const [start, end] = button.dataset.span.split(" ").map(Number);
      togglePlayback(button, async () => ({
        blob: await clip(await fetchAudio(button.dataset.url), start - MARGIN_S, end + MARGIN_S),
      }));
    },
  });
  leaving.addEventListener("abort", () => {
    stopPlayback();
    forgetAudio();
    forgetVoices();
  });
}
