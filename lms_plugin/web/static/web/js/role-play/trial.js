// Talking through the scenario in a card's fields, before it is saved.

import { onActions, phrase } from "../dom.js";
import { fragmentOf, reporting } from "../editor/files.js";
import { fieldsOf } from "../editor/trials.js";
import { stopPlayback } from "../playback.js";
import { request } from "../session.js";
import { Talk } from "./talk.js";

/** Ends the one trial that is open. */
let close = () => {};

export function mount(root, leaving) {
  const start = (button) =>
    reporting(root.querySelector("[data-verdict]"), phrase("checking"), async () => {
      const body = fieldsOf(root.closest("[data-card]"));
      const fragment = await fragmentOf(request(button.dataset.url, { method: "POST", body }));
      const trial = fragment.firstElementChild;
      const closed = new AbortController();
      close();
      close = () => {
        closed.abort();
        stopPlayback();
        trial.remove();
      };
      leaving.addEventListener("abort", close, { signal: closed.signal });
      root.append(trial);
      new Talk(trial.querySelector("[data-conversation]"), closed.signal).greet();
    });
  onActions(root, {
    "try-scenario": start,
    "close-trial": () => {
      close();
      root.querySelector("button").focus();
    },
  });
}
