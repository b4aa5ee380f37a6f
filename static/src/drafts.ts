// Drafts, by key. IndexedDB holds any size, but may not finish a write while the page unloads.
// So the newest draft also goes to sessionStorage, which writes at once; if it does not fit there,
// leaving the page asks first until IndexedDB has it.

const STORE = "drafts";
const DRAFTS_KEPT = 100;
const CHARACTERS_KEPT = 300 << 20;
const NEWEST = "cutaway.draft";
const FITS_AT_ONCE = 2 << 20;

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
    database = outcome(opening);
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

function forgetOldest(drafts: IDBObjectStore): void {
  const newestFirst = drafts.index("age").openKeyCursor(null, "prev");
  let [count, characters] = [0, 0];
  newestFirst.onsuccess = () => {
    const cursor = newestFirst.result;
    if (!cursor) return;
    if (count >= DRAFTS_KEPT || characters >= CHARACTERS_KEPT) drafts.delete(cursor.primaryKey);
    count += 1;
    characters += (cursor.key as [number, number])[1];
    cursor.continue();
  };
}

/** Stores a draft, forgets the oldest ones, and says whether a reload would find it. */
export async function saveDraft(key: string, text: string): Promise<boolean> {
  const risk = keepAtOnce(key, text) ? 0 : 1;
  writesAtRisk += risk;
  try {
    const drafts = await store("readwrite");
    drafts.put({ key, time: Date.now(), size: text.length, text });
    forgetOldest(drafts);
    await new Promise((resolve, reject) => {
      drafts.transaction.oncomplete = resolve;
      drafts.transaction.onabort = reject;
    });
    return true;
  } catch {
    return risk === 0;
  } finally {
    writesAtRisk -= risk;
  }
}

export async function loadDraft(key: string): Promise<string | undefined> {
  try {
    const newest = sessionStorage.getItem(NEWEST);
    if (newest?.startsWith(key)) return newest.slice(key.length);
    const found = await outcome<{ text: string } | undefined>((await store("readonly")).get(key));
    return found?.text;
  } catch {
    return undefined;
  }
}

/** All keys are equally long, so that none starts with another. */
export function newDraftKey(): string {
  const words = crypto.getRandomValues(new Uint32Array(2));
  return Array.from(words, (word) => word.toString(16).padStart(8, "0")).join("");
}
