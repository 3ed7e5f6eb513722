// Cards for the takes that are still on this device.

import { fromTemplate, onActions, phrase, saveAs, setText } from "../dom.js";
import { stopPlayback, togglePlayback } from "../playback.js";

export class KeptList {
  #cards = new Map();

  constructor(list, outbox, onChosen) {
    this.list = list;
    this.outbox = outbox;
    const choose = (choice) => (button) => {
      stopPlayback();
      choice(this.#takeOf(button));
      onChosen();
    };
    onActions(list, {
      "listen-kept": (button) => togglePlayback(button, this.#takeOf(button).blob),
      save: (button) => download(this.#takeOf(button)),
      send: choose((take) => outbox.send(take)),
      discard: choose((take) => outbox.discard(take)),
    });
  }

  /** `nameOf(item)` names a take's task, if the assignment has several. */
  render(nameOf) {
    const shown = [...this.outbox.takes.values()].filter((take) => take.state !== "sending");
    for (const [take, card] of this.#cards) {
      if (shown.includes(take)) continue;
      card.remove();
      this.#cards.delete(take);
    }
    for (const take of shown) {
      if (!this.#cards.has(take)) {
        this.#cards.set(take, this.list.appendChild(fromTemplate("kept-take")));
        if (!this.list.inert)
          requestAnimationFrame(() => this.list.scrollIntoView({ block: "nearest" }));
      }
      const card = this.#cards.get(take);
      card.toggleAttribute("data-unstored", take.stored === false);
      card.toggleAttribute("data-typed", Boolean(take.typed));
      card.dataset.kept = take.state;
      setText(card.querySelector("[data-task]"), nameOf(take.item));
      setText(card.querySelector("[data-title]"), phrase(take.typed ? "keptTyped" : "kept")[take.state]);
      const choice = this.list.closest("[data-exam]") ? "sendAsItIs" : "chooseToSend";
      const why = take.state === "interrupted" ? phrase(choice) : take.message;
      const where = phrase(take.stored === false ? "keepPageOpen" : "safeOnDevice");
      setText(card.querySelector("[data-message]"), `${why} ${where}`);
    }
  }

  #takeOf(button) {
    return [...this.#cards].find(([, card]) => card.contains(button))[0];
  }
}

/** With storage blocked, a file is the only way for a take to outlive its session. */
export async function offerRescue(outbox) {
  await Promise.all([...outbox.takes.values()].map((take) => take.saving));
  const rescue = document.getElementById("rescue");
  if (!rescue || !outbox.unstored.length) return;
  rescue.hidden = false;
  onActions(rescue, { save: () => outbox.unstored.forEach(download) });
}

function download({ blob, typed }) {
  if (typed) return saveAs(blob, "answer.txt");
  saveAs(blob, blob.name ?? `recording.${blob.type.match(/webm|ogg|mp4/)?.[0] ?? "bin"}`);
}
