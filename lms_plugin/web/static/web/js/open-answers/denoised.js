import { onActions } from "../dom.js";
import { togglePlayback } from "../playback.js";
import { whenReady } from "../retry.js";

/** Plays her take with less noise, once the worker has made that copy. */
export function mount(root) {
  let blob;
  onActions(root, {
    "hear-denoised": (button) =>
      togglePlayback(button, async (wanted) => {
        if (!blob) {
          const response = await whenReady(button.dataset.url, wanted);
          if (!response.ok) throw new Error(`The recording gave status ${response.status}.`);
          blob = await response.blob();
        }
        return { blob };
      }),
  });
}
