// Pages are fragments that Django renders. A plain link or form could not carry the bearer token,
// so they are fetched here.

import { parse, phrase } from "./dom.js";
import { recall, remember, request } from "./session.js";

const main = document.getElementById("page");
const trouble = document.getElementById("trouble");
const PAGE_STATUSES = [200, 400];
let mounts;
let leaving = new AbortController();

/** Show the first page. `mounts[name](element, signal)` brings each `[data-mount=name]` to life. */
export async function startPages(mountsByName) {
  mounts = mountsByName;
  main.addEventListener("click", (event) => {
    const link = event.target.closest("a[data-page]");
    if (!link) return;
    event.preventDefault();
    go(link.href);
  });
  main.addEventListener("submit", (event) => {
    event.preventDefault();
    const { target: form, submitter } = event;
    const body = new URLSearchParams(new FormData(form));
    if (submitter?.name) body.append(submitter.name, submitter.value);
    if (form.method === "get") go(`${form.action}?${body}`);
    else go(form.action, { method: "POST", body });
  });
  const last = recall("page");
  if (!(last && (await go(last, {}, false)))) await go(main.dataset.homeUrl, {}, false);
}

export const refreshPage = () => go(recall("page"));

/** Put `content` in place of the page, whose mounts are told to stop. */
export function replacePage(content) {
  leaving.abort();
  leaving = new AbortController();
  showTrouble("");
  main.replaceChildren(content);
  document.title = `${main.querySelector("h1").textContent} – Oracy`;
}

/** Fetch the script that each `[data-module]` in `root` names, and call its `mount`. */
export function mountModules(root, signal) {
  for (const element of root.querySelectorAll("[data-module]"))
    import(element.dataset.module).then(
      ({ mount }) => signal.aborted || mount(element, signal),
      () => showTrouble(phrase("offline")),
    );
}

export function showTrouble(text) {
  trouble.textContent = text;
}

export async function go(url, options = {}, focus = true) {
  if (main.hasAttribute("aria-busy")) return false;
  main.setAttribute("aria-busy", "true");
  try {
    const response = await request(url, options);
    if (!PAGE_STATUSES.includes(response.status)) {
      showTrouble(phrase(response.status === 413 ? "tooMuchText" : "pageFailed"));
      return false;
    }
    if (response.headers.get("Content-Type") === "application/json") {
      showTrouble((await response.json()).message);
      return false;
    }
    const content = parse(await response.text());
    // A button that shows before its script has come would do nothing.
    const scripts = [...content.querySelectorAll("[data-module]")];
    await Promise.all(scripts.map((element) => import(element.dataset.module)));
    replacePage(content);
    if (response.ok) remember("page", response.url);
  } catch (error) {
    if (error.name !== "AbortError") showTrouble(phrase("offline"));
    return false;
  } finally {
    main.removeAttribute("aria-busy");
  }
  for (const element of main.querySelectorAll("[data-mount]")) {
    mounts[element.dataset.mount](element, leaving.signal);
  }
  mountModules(main, leaving.signal);
  if (focus)
    (
      main.querySelector("[aria-invalid=true], form [data-problem], [data-outcome]") ??
      main.querySelector("h1")
    ).focus();
  return true;
}
