// Takes kept in IndexedDB until the server has them. Audio is stored as ArrayBuffers, because
// Safari fails to store Blobs in private windows and in some iframes.

let database = null;
let queue = Promise.resolve();

const chunksOf = (id) => IDBKeyRange.bound([id, 0], [id, Infinity]);
const withoutAudio = ({ id, owner, item, type, live, check, state, turn, began, cut, typed }) => ({
  id,
  owner,
  item,
  type,
  live,
  check,
  state,
  turn,
  began,
  cut,
  typed,
});

/** Store one more piece of a take that is being recorded. Resolves to whether it was stored. */
export const appendChunk = (take, index, blob) =>
  write(blob, (takes, chunks, bytes) => {
    takes.put(withoutAudio(take));
    chunks.put(bytes, [take.id, index]);
  });

/** Store a whole take in place of its pieces, any of which may have failed. */
export const saveTake = (take) =>
  write(take.blob, (takes, chunks, bytes) => {
    takes.put(withoutAudio(take));
    chunks.delete(chunksOf(take.id));
    chunks.put(bytes, [take.id, 0]);
  });

export const removeTake = ({ id }) =>
  write(null, (takes, chunks) => {
    takes.delete(id);
    chunks.delete(chunksOf(id));
  });

/** This owner's takes, and nobody else's. None where storage is blocked. */
export async function loadTakes(owner) {
  await queue;
  try {
    const db = await open();
    const read = (store) => db.transaction(store).objectStore(store);
    const takes = await outcome(read("takes").index("owner").getAll(owner));
    for (const take of takes) {
      const chunks = await outcome(read("chunks").getAll(chunksOf(take.id)));
      take.blob = new Blob(chunks, { type: take.type });
    }
    return takes;
  } catch {
    return [];
  }
}

// Writes run in order, so a removal cannot overtake the write that it undoes.
function write(blob, change) {
  const attempt = async () => {
    const bytes = await blob?.arrayBuffer();
    const transaction = (await open()).transaction(["takes", "chunks"], "readwrite");
    change(transaction.objectStore("takes"), transaction.objectStore("chunks"), bytes);
    return new Promise((resolve, reject) => {
      transaction.oncomplete = () => resolve(true);
      transaction.onabort = () => reject(transaction.error);
    });
  };
  // Safari drops the connection while the screen is locked, so try once more on a new one.
  const again = () => {
    database = null;
    return attempt();
  };
  queue = queue
    .then(attempt)
    .catch(again)
    .catch(() => false);
  return queue;
}

async function open() {
  if (!database) {
    const opening = indexedDB.open("oracy", 1);
    opening.onupgradeneeded = () => {
      opening.result.createObjectStore("takes", { keyPath: "id" }).createIndex("owner", "owner");
      opening.result.createObjectStore("chunks");
    };
    database = await outcome(opening);
  }
  return database;
}

function outcome(operation) {
  return new Promise((resolve, reject) => {
    operation.onsuccess = () => resolve(operation.result);
    operation.onerror = () => reject(operation.error);
  });
}
