// A text that is read once. The page holds it only while its time runs.

import { Once } from "./once.js";

const TICK_MS = 250;

export function mount(root, leaving) {
  const sheet = root.closest("[data-sheet]");
  let timer;

  const once = new Once(root, async () => {
    const { elapsed, length, text } = await once.start(leaving);
    const began = Date.now() - elapsed * 1000;
    once.screen.textContent = text;
    once.show("playing");
    once.screen.focus({ preventScroll: true });
    timer = setInterval(() => {
      const used = (Date.now() - began) / 1000;
      once.progress.value = used;
      if (used >= length || "reading" in sheet.dataset) hide();
    }, TICK_MS);
  });

  function hide() {
    clearInterval(timer);
    once.show("over");
    once.screen.textContent = "";
  }

  leaving.addEventListener("abort", () => clearInterval(timer));
}
