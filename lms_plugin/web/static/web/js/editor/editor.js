import { announce, onActions, phrase } from "../dom.js";
import { mountModules, showTrouble } from "../pages.js";
import { persist } from "../retry.js";
import { request } from "../session.js";
import { download, fragmentOf, onFile, reporting, uploadOf } from "./files.js";
import { Media } from "./media.js";
import { offerTrials } from "./trials.js";

const KEEP_AFTER_MS = 800;
const NAMING = ["id", "name", "for", "aria-labelledby", "aria-describedby", "aria-controls"];

export function mountEditor(form, leaving) {
  const list = form.querySelector("[data-cards]");
  const cards = () => [...list.children].filter((card) => !card.querySelector("fieldset").disabled);
  const keep = keepDraft(form, leaving);
  const media = new Media(form, leaving, keep);
  const cardOf = (button) => button.closest("[data-card]");

  function changed() {
    cards().forEach((card, index) => (card.querySelector("[data-number]").textContent = index + 1));
    keep();
  }

  function insert(source, place) {
    if (cards().length >= form.dataset.most) return showTrouble(phrase("unitFull"));
    const card = copyOf(source);
    place(card);
    media.awaitAll(card);
    mountModules(card, leaving);
    changed();
    card.querySelector("textarea, select").focus();
  }

  // The neighbour moves, not the card, so that the button that she pressed keeps the focus.
  function move(button, step) {
    const card = cardOf(button);
    const neighbour = cards()[cards().indexOf(card) + step];
    if (!neighbour) return;
    card[step < 0 ? "after" : "before"](neighbour);
    changed();
    button.scrollIntoView({ block: "nearest" });
    announce(card.querySelector("h3").textContent);
  }

  function setRemoved(card, removed) {
    const fields = card.querySelector("fieldset");
    fields.disabled = fields.hidden = removed;
    card.querySelector("[data-removed]").hidden = !removed;
    card.querySelector(`[data-action=${removed ? "restore" : "remove"}]`).focus();
    changed();
  }

  const importer = form.querySelector("[data-import]");
  onFile(importer, (file) =>
    reporting(form.querySelector("[data-import-status]"), phrase("uploading"), async () => {
      const { import: url, bytes } = importer.dataset;
      const imported = await fragmentOf(request(...uploadOf(url, file, bytes)));
      media.awaitAll(imported);
      mountModules(imported, leaving);
      list.append(...imported.querySelectorAll("[data-card]"));
      changed();
      return imported.querySelector("[data-report]").textContent;
    }),
  );

  onActions(form, {
    add: ({ value }) => {
      const blank = document.querySelector(`[data-blank=${value}]`).content.firstElementChild;
      insert(blank, (card) => list.append(card));
    },
    duplicate: (button) => insert(cardOf(button), (card) => cardOf(button).after(card)),
    up: (button) => move(button, -1),
    down: (button) => move(button, 1),
    remove: (button) => setRemoved(cardOf(button), true),
    restore: (button) => setRemoved(cardOf(button), false),
    import: () => importer.click(),
    download,
  });
  offerTrials(form, leaving);
  media.awaitAll(list);
  form.addEventListener("input", ({ target }) => target.name && keep());
  // Enter would press the form's first button, whichever that is.
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });
  form.addEventListener("submit", (event) => {
    if (!media.sending) return;
    event.preventDefault();
    event.stopPropagation();
    showTrouble(phrase("stillUploading"));
  });
}

/** A new task with the same contents, under names of its own. */
function copyOf(source) {
  const card = document.importNode(source, true);
  const id = `c${crypto.getRandomValues(new Uint32Array(1))[0].toString(16)}`;
  for (const element of [card, ...card.querySelectorAll("*")]) {
    for (const name of NAMING.filter((name) => element.hasAttribute(name))) {
      element.setAttribute(name, element.getAttribute(name).replaceAll(source.id, id));
    }
  }
  card.querySelector("[name=card]").value = id;
  card.querySelector("[data-task]").value = "";
  const chosen = source.querySelectorAll("select");
  card.querySelectorAll("select").forEach((select, index) => (select.value = chosen[index].value));
  card.querySelector("[data-try]")?.removeAttribute("data-busy");
  card.querySelector("[data-verdict]")?.replaceChildren();
  for (const own of card.querySelectorAll("[data-own]")) own.remove();
  return card;
}

/** Returns a function to call after each change. The server then keeps the form as a draft. */
function keepDraft(form, leaving) {
  let timer = null;
  let queue = Promise.resolve();
  let submitted = false;

  function send() {
    if (timer === null) return;
    clearTimeout(timer);
    timer = null;
    // One at a time, so that an older form never overtakes a newer one.
    queue = queue.then(() =>
      persist(() => {
        const body = new URLSearchParams(new FormData(form));
        body.set("do", "keep");
        return (submitted && leaving.aborted) || request(form.action, { method: "POST", body });
      }),
    );
  }

  form.addEventListener("submit", () => (submitted = true));
  leaving.addEventListener("abort", send);
  document.addEventListener("visibilitychange", send, { signal: leaving });
  return () => {
    submitted = false;
    timer ??= setTimeout(send, KEEP_AFTER_MS);
  };
}
