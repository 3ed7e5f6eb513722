import { onActions, phrase } from "../dom.js";
import { whenReady } from "../retry.js";
import { request } from "../session.js";
import { accepted, fragmentOf, reporting } from "./files.js";

/** Each `[data-try]` box checks a typed answer against the key in its card's fields. */
export function offerTrials(root, leaving) {
  onActions(root, { try: (button) => check(button.closest("[data-try]"), leaving) });
  root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("[data-try] input"))
      return;
    event.preventDefault();
    check(event.target.closest("[data-try]"), leaving);
  });
}

/** A card's fields, as its form would send them. */
export function fieldsOf(card) {
  const body = new URLSearchParams();
  for (const field of card.querySelectorAll("[name]:enabled"))
    if (field.type !== "checkbox" || field.checked) body.append(field.name, field.value);
  return body;
}

async function check(box, leaving) {
  if ("busy" in box.dataset) return;
  const body = fieldsOf(box.closest("[data-card]"));
  body.set("typed", box.querySelector("input").value);
  box.dataset.busy = "";
  await reporting(box.querySelector("[data-verdict]"), phrase("checking"), async () => {
    const response = await accepted(request(box.dataset.try, { method: "POST", body }));
    return fragmentOf(whenReady((await response.json()).url, () => !leaving.aborted));
  });
  delete box.dataset.busy;
}
