// Canvas gives a tool a short frame unless it asks for more. One that grew with each page would
// carry the record button off the screen, so we ask once, for most of a screen.
const SHARE_OF_SCREEN = 0.75;

export function askForRoom() {
  const height = Math.round(screen.availHeight * SHARE_OF_SCREEN);
  if (parent === window || innerHeight >= height) return;
  addEventListener("message", ({ source, data }) => {
    if (source !== parent || data?.subject !== "lti.capabilities.response") return;
    if (data.supported_messages?.some?.((message) => message.subject === "lti.frameResize"))
      parent.postMessage({ subject: "lti.frameResize", height }, "*");
  });
  parent.postMessage({ subject: "lti.capabilities", message_id: "oracy-room" }, "*");
}
