// Tapping a marked word opens a panel under its line. The words are one stop for the Tab key.

import { onActions, parse, phrase } from "../dom.js";
import { showTrouble } from "../pages.js";
import { stopPlayback } from "../playback.js";
import { request } from "../session.js";

const WORD = "[data-word][role=button]";
const STEPS = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 };

export function watchWords(root) {
  let open = null;

  function close() {
    const panel = root.querySelector("[data-close-up]");
    if (panel) stopPlayback();
    if (panel?.contains(document.activeElement)) open.focus();
    panel?.remove();
    open?.setAttribute("aria-expanded", "false");
    open = null;
  }

  async function toggle(word) {
    const wasOpen = open === word;
    close();
    if (wasOpen) return;
    open = word;
    moveTo(word);
    word.setAttribute("aria-expanded", "true");
    const url = word.closest("[data-words]").dataset.words.replace(/0$/, word.dataset.word);
    const response = await request(url).catch(() => null);
    const html = response?.ok && (await response.text().catch(() => null));
    if (open !== word || root.querySelector("[data-close-up]")) return;
    showTrouble(html ? "" : phrase(response ? "pageFailed" : "offline"));
    if (!html) return close();
    const panel = parse(html).firstElementChild;
    (word.closest(".swap") ?? word).after(panel);
    panel.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }

  onActions(root, { "close-word": close });
  root.addEventListener("click", ({ target }) => target.matches(WORD) && toggle(target));
  root.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape") close();
    if (!target.matches(WORD) || event.altKey || event.ctrlKey || event.metaKey) return;
    const words = [...target.closest("[data-words]").querySelectorAll(WORD)];
    if (key === "Enter" || key === " ") toggle(target);
    else if (key in STEPS) moveTo(words[words.indexOf(target) + STEPS[key]] ?? target);
    else if (key === "Home" || key === "End") moveTo(words.at(key === "Home" ? 0 : -1));
    else return;
    event.preventDefault();
  });
}

export function moveTo(word) {
  word.closest("[data-words]").querySelector(`${WORD}[tabindex="0"]`).tabIndex = -1;
  word.tabIndex = 0;
  word.focus();
}
