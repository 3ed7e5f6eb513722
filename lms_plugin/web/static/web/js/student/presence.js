// Tells the teacher's live board what she is doing. Nothing depends on a report arriving.

import { recall, remember, request } from "../session.js";
import { everyTick } from "./clock.js";

const BEAT_MS = 30_000;
const SOONEST_MS = 1000;
// Each request keeps her visit open, so a tablet that she has walked away from must fall silent.
const LEFT_ALONE_MS = 10 * 60_000;

/** `finding` is one of `Microphone` in `speaking/models/presence.py`. */
export const noteMicrophone = (finding) => remember("microphone", finding);

/** `state()` gives her `item` and what she is `doing`. */
export function reportPresence(url, state, leaving) {
  let [said, saidAt, actedAt] = ["", 0, Date.now()];
  const report = () => {
    const away = document.hidden ? { doing: "away" } : {};
    const microphone = recall("microphone") ?? "";
    const body = new URLSearchParams({ ...state(), ...away, microphone });
    const silentMs = Date.now() - saidAt;
    const beats = silentMs > BEAT_MS && !document.hidden && Date.now() - actedAt < LEFT_ALONE_MS;
    if (!beats && (String(body) === said || silentMs < SOONEST_MS)) return;
    [said, saidAt] = [String(body), Date.now()];
    request(url, { method: "POST", body, priority: "low" }).catch(() => {});
  };
  for (const type of ["click", "keydown"])
    addEventListener(type, () => (actedAt = Date.now()), { signal: leaving });
  everyTick(report, leaving);
}
