// A teacher's review of one take. Every key presses a control that is on the page.

import { announce, onActions } from "../dom.js";
import { showTrouble } from "../pages.js";
import { recall, remember } from "../session.js";
import { sendChange } from "./changes.js";
import { Player } from "./player.js";
import { mountSpeaking } from "./speaking.js";

const VERDICTS = { 0: "", 1: "good", 2: "weak", 3: "mispronounced", 4: "substituted", 5: "omitted" };
const BOXES = "input:not([type=checkbox]), textarea, select";
// These have a use of their own for Space and the arrows.
const CONTROLS = "button, summary, input, audio, video";

export function mount(root, leaving) {
  const form = root.querySelector("[data-review-form]");
  const useKeys = root.querySelector("[data-use-keys]");
  const player = new Player(root, leaving);
  const speaking = mountSpeaking(root, leaving);

  async function judge(verdict) {
    const index = player.word?.dataset.word;
    if (index === undefined) return;
    const url = root.dataset.verdictUrl.replace(/0$/, index);
    const problem = await sendChange(root, url, { body: new URLSearchParams({ verdict }) }, () =>
      player.wordsChanged(),
    );
    if (leaving.aborted) return;
    showTrouble(problem);
    const word = root.querySelector(`[data-word="${index}"]`);
    const label = document.getElementById(word.getAttribute("aria-describedby"))?.textContent;
    if (!problem) announce(`${word.textContent}${label ?? ""}. ${root.dataset.changed}`);
  }

  async function withdraw(button) {
    const problem = await sendChange(root, button.dataset.url);
    if (leaving.aborted) return;
    showTrouble(problem);
    if (!problem) form.elements.comment.focus();
  }

  const commands = {
    " ": () => player.toggle(),
    arrowleft: () => player.step(-1),
    arrowright: () => player.step(1),
    w: () => player.nextMarked(),
    m: () => form.elements.mark.focus(),
    c: () => form.elements.comment.focus(),
    v: () => speaking.toggle(),
  };

  function commandFor(event) {
    const { target } = event;
    const key = keyOf(event);
    if (event.isComposing || event.altKey) return null;
    if (event.ctrlKey || event.metaKey) return key === "enter" && (() => form.requestSubmit());
    if (target.matches(BOXES)) return key === "escape" && (() => player.focus());
    if (!useKeys.checked) return null;
    if (speaking.isActive()) return key === "v" && !event.repeat && commands.v;
    if ((key === " " && target.matches(CONTROLS)) || (key.startsWith("arrow") && target.matches("audio, video")))
      return null;
    // A key that is held down must not save a whole queue unheard.
    if (event.repeat && !key.startsWith("arrow")) return () => {};
    if (key in VERDICTS) return () => judge(VERDICTS[key]);
    const control = /^[a-z]$/.test(key) && root.querySelector(`[data-key=${key}]`);
    return control ? () => control.click() : Object.hasOwn(commands, key) && commands[key];
  }

  document.addEventListener(
    "keydown",
    (event) => {
      const command = commandFor(event);
      if (!command) return;
      event.preventDefault();
      event.stopPropagation();
      command();
    },
    { capture: true, signal: leaving },
  );
  onActions(root, { judge: (button) => judge(button.dataset.verdict), withdraw });
  useKeys.checked = recall("keys") ?? true;
  useKeys.addEventListener("change", () => remember("keys", useKeys.checked));
  const list = useKeys.closest("details");
  list.open = recall("keys shown") ?? true;
  list.addEventListener("toggle", () => remember("keys shown", list.open));
  guardUnsaved(root, form, speaking);
  root.dataset.ready = "";
}

/** On a layout with no Latin letters, or with shifted digits, a key goes by its place. */
function keyOf({ key = "", code = "" }) {
  const [, letter, digit] = code.match(/^(?:Key(.)|Digit(.))$/) ?? [];
  return (digit ?? (letter && !/^[ -~]$/.test(key) ? letter : key)).toLowerCase();
}

/** The first try to leave with something unsaved only warns her. */
function guardUnsaved(root, form, speaking) {
  let warned = false;
  form.addEventListener("input", () => (warned = false));
  function guard(event) {
    const isSave = event.type === "submit" && event.target === form;
    if (event.type === "click" && !event.target.closest("a[data-page]")) return;
    const typed = !isSave && (form.elements.mark.value || form.elements.comment.value.trim());
    if (!speaking.isActive() && (warned || !(typed || speaking.isUnsent()))) return;
    event.preventDefault();
    event.stopPropagation();
    warned = true;
    showTrouble(root.dataset.unsaved);
  }
  root.addEventListener("click", guard);
  root.addEventListener("submit", guard);
}
