// The teacher's live board: see `classroom/live.py`.

import { announce, onActions, parse } from "./dom.js";
import { request } from "./session.js";

const EVERY_MS = 4000;
const TROUBLE = ":is([data-state=microphone], [data-state=stuck]) a";

export function mount(root, leaving) {
  const pause = root.querySelector("[data-action=pause]");
  const isPaused = () => pause.getAttribute("aria-pressed") === "true";
  onActions(root, { pause: () => pause.setAttribute("aria-pressed", String(!isPaused())) });
  let timer;
  // The next look waits for this one, so a slow server is asked less often.
  const look = async () => {
    if (!document.hidden && !isPaused()) {
      const signal = AbortSignal.timeout?.(5 * EVERY_MS);
      const response = await request(root.dataset.url, { signal }).catch(() => null);
      const html = response?.ok && (await response.text().catch(() => null));
      root.querySelector("[data-stale]").hidden = Boolean(html);
      if (html && !isPaused()) show(root.querySelector("[data-board]"), parse(html).firstElementChild);
    }
    if (!leaving.aborted) timer = setTimeout(look, EVERY_MS);
  };
  timer = setTimeout(look, EVERY_MS);
  leaving.addEventListener("abort", () => clearTimeout(timer));
}

function show(old, board) {
  if (!old.isConnected || old.isEqualNode(board)) return;
  const urlOf = (link) => link.getAttribute("href");
  const known = new Set([...old.querySelectorAll(TROUBLE)].map(urlOf));
  const focused = old.contains(document.activeElement) && urlOf(document.activeElement);
  old.replaceWith(board);
  [...board.querySelectorAll("a")].find((link) => urlOf(link) === focused)?.focus();
  const news = [...board.querySelectorAll(TROUBLE)].filter((link) => !known.has(urlOf(link)));
  if (news.length) announce(news.map((link) => link.textContent).join(". "));
}
