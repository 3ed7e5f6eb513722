// The server believes a post from this page, so post only for a login that this tab began.
import { ask } from "./storage.js";

const form = document.getElementById("confirm");
const { marker, state } = form.dataset;

function beganHere() {
  try {
    return sessionStorage.getItem(marker) !== null;
  } catch {
    return false;
  }
}

async function keptByLms() {
  const reply = await ask(form.dataset, "lti.get_data", { key: marker });
  if (reply?.value !== state) return false;
  await ask(form.dataset, "lti.put_data", { key: marker, value: null });
  return true;
}

if (beganHere() || (await keptByLms())) {
  form.submit();
} else {
  document.getElementById("opening").hidden = true;
  document.getElementById("unknown").hidden = false;
}
