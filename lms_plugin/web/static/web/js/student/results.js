import { onActions } from "../dom.js";
import { mountFeedback } from "../feedback/feedback.js";
import { togglePlayback } from "../playback.js";

export function mount(root, leaving) {
  mountFeedback(root, leaving);
  onActions(root, { "listen-to": (button) => togglePlayback(button, button.dataset.url) });
}
