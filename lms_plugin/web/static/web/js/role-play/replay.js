// A finished conversation, a turn at a time or from start to end.

import { onActions } from "../dom.js";
import { stopPlayback } from "../playback.js";
import { playBubble } from "./voice.js";

export function mount(root, signal) {
  onActions(root, {
    "play-bubble": (button) => playBubble(button, signal),
    "play-all": async (all) => {
      if (all.getAttribute("aria-pressed") === "true") return stopPlayback();
      stopPlayback();
      all.setAttribute("aria-pressed", "true");
      for (const button of root.querySelectorAll("[data-action=play-bubble]")) {
        button.scrollIntoView({ block: "nearest" });
        if ((await playBubble(button, signal)) !== "ended") break;
      }
      all.setAttribute("aria-pressed", "false");
    },
  });
}
