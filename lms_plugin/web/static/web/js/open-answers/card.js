// An open answer's card: Oracy writes down a clip's words, and suggests key points.

import { onActions } from "../dom.js";
import { accepted, reporting } from "../editor/files.js";
import { whenReady } from "../retry.js";
import { request } from "../session.js";

const post = async (url, fields) =>
  (await accepted(request(url, { method: "POST", body: new URLSearchParams(fields) }))).json();

export function mount(card, leaving) {
  const says = card.dataset;
  const field = (name) => card.querySelector(`[name$="-${name}"]`);
  const busy = new Set();
  // A duplicate is a copy of the card as it stood.
  for (const status of card.querySelectorAll("[data-status]")) status.textContent = "";

  /** What she has typed stays. True if there was anything new to add below it. */
  function add(name, lines) {
    const box = field(name);
    const fresh = lines.filter((line) => !box.value.includes(line));
    box.value = [box.value.trim(), ...fresh].filter(Boolean).join("\n");
    box.dispatchEvent(new Event("input", { bubbles: true }));
    return fresh.length > 0;
  }

  async function run(action, doing, work) {
    if (busy.has(action)) return;
    busy.add(action);
    await reporting(card.querySelector(`[data-action=${action}] + [data-status]`), doing, work);
    busy.delete(action);
  }

  const suggest = () =>
    run("suggest", says.thinking, async () => {
      const { points } = await post(says.suggestUrl, { source: field("source").value });
      return add("key_points", points) ? says.suggested : says.nothingNew;
    });

  const transcribe = () =>
    run("transcribe", says.listening, async () => {
      const media = field("media").value;
      const { url } = await post(says.transcribeUrl, { media });
      const { text } = await (await accepted(whenReady(url, () => !leaving.aborted))).json();
      if (field("media").value !== media) return "";
      if (!add("source", [text])) return says.nothingNew;
      if (!field("key_points").value.trim()) await suggest();
      return says.written;
    });

  onActions(card, { suggest, transcribe });
}
