// The bearer token lives in this frame's history entry. That survives a reload, belongs to one tab,
// and needs no storage, which browsers may deny to an iframe.

import { askForRoom } from "./frame.js";

const TOUCH_EVERY_MS = 3 * 60_000;
const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

const settings = document.getElementById("page").dataset;
const over = new AbortController();
let token = null;
let idleTimer;
let touchedAt = Date.now();

/** Aborts when the session ends. */
export const ended = over.signal;

export const recall = (key) => history.state?.[key];

export function remember(key, value) {
  if (token) history.replaceState({ ...history.state, [key]: value }, "");
}

/** Trade the address's ticket for a token, or take up the token from before a reload. */
export async function start() {
  askForRoom();
  // Back and Forward can lead the next child to this entry, so they never resume it.
  addEventListener("pageshow", (event) => event.persisted && end());
  const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
  const ticket = location.hash.slice(1);
  if (cameBack) {
    token = null;
  } else if (ticket) {
    const body = new URLSearchParams({ ticket });
    token = (await (await fetch(settings.sessionUrl, { method: "POST", body })).json()).token;
    history.replaceState({ token }, "", location.pathname);
  } else {
    token = recall("token");
  }
  if (!token) end();
  // A sleeping tablet runs no timers, so ask again when it wakes.
  document.addEventListener("visibilitychange", () => document.hidden || touch());
  for (const type of ["click", "keydown", "input"]) addEventListener(type, noteActivity, true);
  noteActivity();
}

// Only a person keeps a session open. Retries and polls go on after she has walked away.
function noteActivity() {
  clearTimeout(idleTimer);
  idleTimer = setTimeout(end, settings.idleSeconds * 1000);
  if (Date.now() - touchedAt > TOUCH_EVERY_MS) touch();
}

/** `fetch` as this person. Throws if the network fails or the session is over. */
export async function request(url, options = {}) {
  ended.throwIfAborted();
  const headers = { ...options.headers, Authorization: `Bearer ${token}`, "Time-Zone": ZONE };
  const response = await fetch(url, { ...options, headers, credentials: "omit" });
  if (response.status === 401) end();
  ended.throwIfAborted();
  return response;
}

/** Keep the session alive, and give the new-tab link a ticket that has not been used. */
export async function touch() {
  touchedAt = Date.now();
  try {
    const { newTabUrl } = await (await request(settings.visitUrl)).json();
    for (const link of document.querySelectorAll("a[data-action=new-tab]")) link.href = newTabUrl;
  } catch {
    // Offline: the link keeps its last ticket.
  }
}

/** Sign out. The token is forgotten here even if the server cannot be told. */
export function leave() {
  request(settings.visitUrl, { method: "DELETE", keepalive: true }).catch(() => {});
  end();
}

function end() {
  token = null;
  history.replaceState(null, "", location.pathname);
  over.abort();
}
