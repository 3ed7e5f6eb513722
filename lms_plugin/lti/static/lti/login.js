// Go on to the LMS only if the launch will be able to tell that it began in this browser.
import { ask } from "./storage.js";

const form = document.getElementById("login");
const { marker, next, state } = form.dataset;
const framed = window.top !== window;

function keepsMarker() {
  try {
    sessionStorage.setItem(marker, "1");
    return true;
  } catch {
    // In a frame, a cookie that is here now may be gone after the visit to the LMS.
    return !framed && document.cookie.includes(`${marker}=`);
  }
}

function show(id) {
  for (const notice of document.querySelectorAll(".lti-notice")) notice.hidden = notice.id !== id;
}

const withLms = await ask(form.dataset, "lti.put_data", { key: marker, value: state });
if (keepsMarker() || withLms) {
  location.replace(next);
} else {
  show(framed ? "login" : "blocked");
  // A second press would spend a hint that the first has used.
  form.addEventListener("submit", () => show("moved"));
}
