// A kind of task may bring its own script to its sheet: see `KindPart` in `sheets.py`.

import { phrase } from "../dom.js";
import { showTrouble } from "../pages.js";

export class Parts {
  #mounted = new Map();
  #shown = null;

  /** `pageFor(sheet)` is what such a script may ask of the page. */
  constructor(pageFor, leaving) {
    this.pageFor = pageFor;
    leaving.addEventListener("abort", () => this.update([], null));
  }

  /** Mount the scripts of sheets that are new, and stop those of sheets that have gone. */
  update(sheets, shown) {
    for (const [sheet, gone] of this.#mounted) {
      if (sheets.includes(sheet)) continue;
      gone.abort();
      this.#mounted.delete(sheet);
    }
    for (const sheet of sheets) if (!this.#mounted.has(sheet)) this.#mount(sheet);
    if (shown === this.#shown) return;
    this.#shown = shown;
    shown?.dispatchEvent(new Event("shown"));
  }

  #mount(sheet) {
    const gone = new AbortController();
    this.#mounted.set(sheet, gone);
    for (const element of sheet.querySelectorAll("[data-module]")) {
      const url = element.dataset.module;
      // Or `mountModules` would mount it a second time.
      delete element.dataset.module;
      import(url).then(
        ({ mount }) => gone.signal.aborted || mount(element, gone.signal, this.pageFor(sheet)),
        () => showTrouble(phrase("offline")),
      );
    }
  }
}
