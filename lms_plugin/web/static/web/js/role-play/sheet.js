// A role-play on the student's page: starting a conversation, and ending it when its time is up.

import { onActions } from "../dom.js";
import { fragmentOf, reporting } from "../editor/files.js";
import { showTrouble } from "../pages.js";
import { request } from "../session.js";
import { Countdown, everyTick } from "../student/clock.js";
import { Talk } from "./talk.js";

/** The tasks that she has asked to start again. Their sheets are replaced in between. */
const again = new Set();

export function mount(root, signal, page) {
  const sheet = root.closest("[data-sheet]");
  const item = sheet.dataset.sheet;
  const countdown = new Countdown(sheet);
  const starter = () => root.querySelector("[data-action=converse]");
  let talk = null;
  let wasPreparing = false;

  function join() {
    talk = new Talk(root.querySelector("[data-conversation]"), signal, {
      ...page,
      onEnded: (markUrl, startAgain) => {
        if (startAgain) again.add(item);
        if (markUrl) page.awaitResult(markUrl);
        else page.refresh();
      },
    });
  }

  async function start(button) {
    button.setAttribute("aria-disabled", "true");
    const status = document.createElement("p");
    await reporting(status, "", async () => {
      const begun = await fragmentOf(request(button.dataset.url, { method: "POST" }));
      if (signal.aborted) return;
      countdown.begin();
      root.replaceChildren(begun);
      join();
      talk.greet();
    });
    button.removeAttribute("aria-disabled");
    showTrouble(status.textContent);
  }

  const startUnasked = () => {
    if (starter() && !document.hidden && !root.closest("[hidden]")) starter().click();
  };
  onActions(root, { converse: start });
  if (root.querySelector("[data-conversation]")) join();
  if (again.delete(item)) startUnasked();
  everyTick(() => {
    if (countdown.over) talk?.end();
    else if (wasPreparing && !countdown.preparing) startUnasked();
    wasPreparing = countdown.preparing;
  }, signal);
}
