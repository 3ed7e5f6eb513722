// Canvas's answers to a tool's postMessage. The page resizes, and its hidden frame stores.
const STORAGE_FRAME = "post_message_forwarding";
const stored = new Map();

const storage = {
  "lti.put_data": ({ key, value }, origin) => {
    if (value === null) stored.delete(`${origin} ${key}`);
    else stored.set(`${origin} ${key}`, value);
    return { key, value };
  },
  "lti.get_data": ({ key }, origin) => ({ key, value: stored.get(`${origin} ${key}`) ?? null }),
};

const page = {
  "lti.capabilities": () => ({
    supported_messages: [
      ...Object.keys(page).map((subject) => ({ subject })),
      ...Object.keys(storage).map((subject) => ({ subject, frame: STORAGE_FRAME })),
    ],
  }),
  "lti.frameResize": ({ height }) => {
    document.getElementById("tool").style.minHeight = `${height}px`;
  },
};

addEventListener("message", ({ data, origin, source }) => {
  if (!data?.subject || data.subject.endsWith(".response")) return;
  const answer = (window.name === STORAGE_FRAME ? storage : page)[data.subject];
  const body = answer
    ? answer(data, origin)
    : { error: { code: "unsupported_subject", message: "Not here." } };
  const reply = { subject: `${data.subject}.response`, message_id: data.message_id, ...body };
  source.postMessage(reply, origin);
});
