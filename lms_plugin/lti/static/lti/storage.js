// LTI Platform Storage: the LMS's page keeps a value for a frame that can keep none itself.
const TIMEOUT_MS = 2000;
// The LMS's frame may load after ours, and hears nothing until it has.
const REPEAT_MS = 100;

/** The LMS's reply, or null if it offers no storage, refuses, or is silent. */
export function ask({ storageTarget, storageOrigin }, subject, fields) {
  if (!storageTarget || window.parent === window) return Promise.resolve(null);
  const id = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return new Promise((resolve) => {
    const finish = (reply) => {
      clearInterval(repeating);
      removeEventListener("message", hear);
      resolve(reply);
    };
    const hear = ({ origin, data }) => {
      if (origin === storageOrigin && data?.message_id === id && data.subject === `${subject}.response`)
        finish(data.error ? null : data);
    };
    const send = () => {
      try {
        const target = storageTarget === "_parent" ? parent : parent.frames[storageTarget];
        target.postMessage({ subject, message_id: id, ...fields }, storageOrigin);
      } catch {
        // The page has no frame of that name, or not yet.
      }
    };
    const repeating = setInterval(send, REPEAT_MS);
    addEventListener("message", hear);
    setTimeout(finish, TIMEOUT_MS, null);
    send();
  });
}
