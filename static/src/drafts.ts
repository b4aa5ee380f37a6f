// Drafts, by key. IndexedDB holds any size, but may not finish a write while the page unloads.
// So the newest draft also goes to sessionStorage, which writes at once, for a reload. Since that
// ends with its tab, what the user wrote also waits in localStorage until IndexedDB has it, where
// the next visit finds it. If either has no room, leaving the page asks first during the write.
//
// A draft with something that the user wrote stays until the user deletes it. A pristine one, such
// as an example, is kept only for Back and for reloading. Its time is stored as a negative number,
// so that the index by age has the two kinds in ranges of their own.

const STORE = "drafts";
const PRISTINE_KEPT = { drafts: 100, characters: 100 << 20 };
/** How much of a draft's text the list searches. */
const CHARACTERS_LISTED = 256 << 10;
const NEWEST = "cutaway.draft";
const UNWRITTEN = "cutaway.unwritten.";
const FITS_AT_ONCE = 2 << 20;

interface Stored {
  key: string;
  time: number;
  size: number;
  text: string;
}

/** The first line of a draft's text, as far as the list needs it. */
interface Workspace {
  input: { flags?: string; files: { name: string; text: string; encoding?: string }[] };
}

let database: Promise<IDBDatabase> | undefined;
let writesAtRisk = 0;

export function isDraftAtRisk(): boolean {
  return writesAtRisk > 0;
}

function outcome<T>(request: IDBRequest<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

async function store(mode: IDBTransactionMode): Promise<IDBObjectStore> {
  if (!database) {
    const opening = indexedDB.open("cutaway.drafts", 1);
    opening.onupgradeneeded = () => {
      const drafts = opening.result.createObjectStore(STORE, { keyPath: "key" });
      drafts.createIndex("age", ["time", "size"]);
    };
    database = outcome(opening).then(finishWrites);
  }
  return (await database).transaction(STORE, mode).objectStore(STORE);
}

function keepAtOnce(key: string, text: string): boolean {
  try {
    sessionStorage.removeItem(NEWEST);
    if (text.length > FITS_AT_ONCE) return false;
    sessionStorage.setItem(NEWEST, key + text);
    return true;
  } catch {
    return false;
  }
}

/**
 * Keeps a draft, if there is room, until the function that it returns is called. One with no text
 * is a deletion.
 */
function keepUnwritten(draft: Stored): (() => void) | undefined {
  if (draft.size > FITS_AT_ONCE) return undefined;
  const [name, json] = [UNWRITTEN + draft.key, JSON.stringify(draft)];
  try {
    localStorage.setItem(name, json);
  } catch {
    return undefined;
  }
  return () => forgetUnwritten(name, json);
}

/** A later version of the draft stays. */
function forgetUnwritten(name: string, json: string): void {
  if (localStorage.getItem(name) === json) localStorage.removeItem(name);
}

/** Makes the writes that a closed tab did not finish. If that fails, the next visit tries again. */
async function finishWrites(opened: IDBDatabase): Promise<IDBDatabase> {
  try {
    for (const name of Object.keys(localStorage).filter((it) => it.startsWith(UNWRITTEN))) {
      const json = localStorage.getItem(name);
      if (json === null) continue;
      const draft = JSON.parse(json) as Stored;
      const drafts = opened.transaction(STORE, "readwrite").objectStore(STORE);
      const known = await outcome<Stored | undefined>(drafts.get(draft.key));
      if (!known || known.time <= draft.time) {
        if (draft.text) drafts.put(draft);
        else drafts.delete(draft.key);
      }
      await finished(drafts);
      forgetUnwritten(name, json);
    }
  } catch {
    // The drafts that the database has can still be read.
  }
  return opened;
}

function finished({ transaction }: IDBObjectStore): Promise<unknown> {
  return new Promise((resolve, reject) => {
    transaction.oncomplete = resolve;
    transaction.onabort = reject;
  });
}

function forgetOldPristine(drafts: IDBObjectStore): void {
  const newestFirst = drafts.index("age").openKeyCursor(IDBKeyRange.upperBound([0]));
  let [count, characters] = [0, 0];
  newestFirst.onsuccess = () => {
    const cursor = newestFirst.result;
    if (!cursor) return;
    if (count >= PRISTINE_KEPT.drafts || characters >= PRISTINE_KEPT.characters) drafts.delete(cursor.primaryKey);
    count += 1;
    characters += (cursor.key as [number, number])[1];
    cursor.continue();
  };
}

/** It rejects if the draft could be lost: by a reload, or if the user wrote it, with its tab. */
export async function saveDraft(key: string, text: string, isPristine: boolean): Promise<void> {
  const draft: Stored = { key, time: isPristine ? -Date.now() : Date.now(), size: text.length, text };
  const release = isPristine ? undefined : keepUnwritten(draft);
  const isKept = keepAtOnce(key, text) && (isPristine || release !== undefined);
  const risk = isKept ? 0 : 1;
  writesAtRisk += risk;
  try {
    const drafts = await store("readwrite");
    drafts.put(draft);
    forgetOldPristine(drafts);
    await finished(drafts);
    release?.();
  } catch (error) {
    if (!isKept) throw error;
  } finally {
    writesAtRisk -= risk;
  }
}

export async function loadDraft(key: string): Promise<string | undefined> {
  const newest = sessionStorage.getItem(NEWEST);
  if (newest?.startsWith(key)) return newest.slice(key.length);
  return (await outcome<Stored | undefined>((await store("readonly")).get(key)))?.text;
}

export async function deleteDraft(key: string): Promise<void> {
  if (sessionStorage.getItem(NEWEST)?.startsWith(key)) sessionStorage.removeItem(NEWEST);
  const release = keepUnwritten({ key, time: Date.now(), size: 0, text: "" });
  try {
    const drafts = await store("readwrite");
    drafts.delete(key);
    await finished(drafts);
  } finally {
    release?.();
  }
}

/** `DraftSummary` in page/src/state/draft.rs. */
function summary({ key, time, text }: Stored): object {
  const { files, flags = "" } = (JSON.parse(text.split("\n", 1)[0] ?? "") as Workspace).input;
  const texts = files.filter((file) => file.encoding !== "base64").map((file) => file.text);
  return {
    key,
    date: new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" }),
    names: files.map((file) => file.name),
    flags,
    text: texts.join("\n").slice(0, CHARACTERS_LISTED).toWellFormed(),
  };
}

/** The drafts that are not pristine, newest first, as JSON. */
export async function listDrafts(): Promise<string> {
  const drafts = await store("readonly");
  const newestFirst = drafts.index("age").openCursor(IDBKeyRange.lowerBound([0]), "prev");
  const summaries: object[] = [];
  newestFirst.onsuccess = () => {
    if (!newestFirst.result) return;
    summaries.push(summary(newestFirst.result.value as Stored));
    newestFirst.result.continue();
  };
  await finished(drafts);
  return JSON.stringify(summaries);
}

/** From which the page makes the keys of its drafts. */
export function randomSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0] ?? 0n;
}
