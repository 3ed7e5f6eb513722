// A spoken comment is saved as soon as she stops. One that is not is kept until she sends it.

import { announce, onActions, phrase } from "../dom.js";
import { Controls } from "../student/controls.js";
import { sendChange } from "./changes.js";

export function mountSpeaking(root, leaving) {
  const panel = root.querySelector("[data-speak]");
  const controls = new Controls(panel.querySelector(".controls"), render);
  const notice = root.querySelector("[data-unsent]");
  let unsent = null;
  let sending = false;

  function render() {
    const status = sending ? phrase("sending") : "";
    controls.render({ label: panel.dataset.label, status, enabled: !sending });
    for (const part of root.querySelectorAll("[data-quiet]")) part.inert = controls.active;
  }

  function hold(message) {
    notice.firstElementChild.textContent = message;
    notice.hidden = false;
    notice.focus();
  }

  async function send() {
    notice.hidden = sending = true;
    render();
    const options = { method: "PUT", body: unsent.blob };
    const problem = await sendChange(root, `${panel.dataset.url}?id=${unsent.id}`, options);
    sending = false;
    if (leaving.aborted) return;
    render();
    if (problem) return hold(problem);
    unsent = null;
    announce(root.dataset.changed);
  }

  async function toggle() {
    if (controls.active) return controls.recorder.stop();
    if (sending) return;
    panel.scrollIntoView({ block: "nearest" });
    const recording = await controls.record({ maxSeconds: panel.dataset.maxSeconds });
    render();
    if (!recording || leaving.aborted) return;
    unsent = { id: crypto.randomUUID(), blob: recording.blob };
    if (recording.interrupted) hold(phrase("kept").interrupted);
    else send();
  }

  onActions(root, { record: toggle, "send-comment": send });
  leaving.addEventListener("abort", () => controls.recorder.interrupt());
  render();
  // One that is on its way gets there, whatever page she goes on to.
  return { toggle, isActive: () => controls.active, isUnsent: () => Boolean(unsent) && !sending };
}
