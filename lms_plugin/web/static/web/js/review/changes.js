// Changes that are saved at once, and answered with the parts of the page that they alter.

import { parse, phrase } from "../dom.js";
import { request } from "../session.js";

let previous = Promise.resolve();

/** Resolves to what went wrong, or to "". Changes are sent in the order in which she made them. */
export function sendChange(root, url, options = {}, onShown = () => {}) {
  const sent = previous.then(() => send(root, url, options, onShown));
  return (previous = sent.catch(() => phrase("offline")));
}

async function send(root, url, options, onShown) {
  const response = await request(url, { method: "POST", ...options });
  if (!response.ok) return (await response.json().catch(() => null))?.message ?? phrase("pageFailed");
  const parts = parse(await response.text()).querySelectorAll("[data-changing]");
  for (const part of parts)
    root.querySelector(`[data-changing=${part.dataset.changing}]`)?.replaceWith(part);
  onShown();
  return "";
}
