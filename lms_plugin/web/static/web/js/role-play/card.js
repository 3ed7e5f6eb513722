// A role-play's card in the editor. Fields that are not in use are disabled, and so not sent.

import { onActions, phrase } from "../dom.js";
import { accepted } from "../editor/files.js";
import { showTrouble } from "../pages.js";
import { request } from "../session.js";

const TAKE_NO_CHOICES = ["date", "end_date", "yes_no"];

function use(fieldset, used) {
  fieldset.hidden = fieldset.disabled = !used;
}

function fill(field, value = "") {
  if (field.type === "checkbox") field.checked = Boolean(value);
  else if (field.matches("select") && !value) field.selectedIndex = 0;
  else field.value = value;
}

export function mount(root) {
  const choice = root.querySelector("[data-scenario]");
  const own = root.querySelector("[data-own-scenario]");
  const adder = root.querySelector("[data-action=add-slot]");
  const slots = [...root.querySelectorAll("[data-slot]")];
  const fieldsIn = (part) => [...part.querySelectorAll("[name]")];

  function render() {
    use(own, choice.value === "own");
    for (const about of root.querySelectorAll("[data-shipped]"))
      about.hidden = about.dataset.shipped !== choice.value;
    for (const slot of slots) {
      const type = slot.querySelector("[data-type]").value;
      use(slot.querySelector("[data-choices]"), !TAKE_NO_CHOICES.includes(type));
    }
    adder.hidden = slots.every((slot) => !slot.hidden);
  }

  /** The editor keeps its draft on an input event. */
  function changed() {
    choice.dispatchEvent(new Event("input", { bubbles: true }));
  }

  onActions(root, {
    adapt: async (button) => {
      try {
        const values = await (await accepted(request(button.dataset.url))).json();
        const prefix = choice.name.replace(/scenario$/, "");
        for (const field of [choice, ...fieldsIn(own)])
          fill(field, values[field.name.slice(prefix.length)]);
        for (const slot of slots) use(slot, slot.querySelector("[name$=label]").value);
        changed();
        own.querySelector("textarea").focus();
      } catch {
        showTrouble(phrase("pageFailed"));
      }
    },
    "add-slot": () => {
      const slot = slots.find((each) => each.hidden);
      use(slot, true);
      changed();
      slot.querySelector("[name$=label]").focus();
    },
    // The later ones move up, since the clerk asks in the order of the fields' names.
    "remove-slot": (button) => {
      const shown = slots.filter((slot) => !slot.hidden);
      const later = shown.slice(shown.indexOf(button.closest("[data-slot]"))).map(fieldsIn);
      later.forEach((fields, row) =>
        fields.forEach((field, index) => {
          const next = later[row + 1]?.[index];
          fill(field, next?.type === "checkbox" ? next.checked : next?.value);
        }),
      );
      use(shown.at(-1), shown.length === 1);
      changed();
      adder.focus();
    },
  });
  root.addEventListener("input", render);
  render();
}
