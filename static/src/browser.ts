// Small services of the browser.

/** Hands the user a file. */
export function download(name: string, content: Blob): void {
  const href = URL.createObjectURL(content);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Copies text, and says whether the browser allowed it. */
export async function copy(text: string): Promise<boolean> {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}

/** Scrolls as little as it takes to show one of a list's rows, once they have been drawn. */
export function revealChild(list: Element, place: number): void {
  requestAnimationFrame(() => list.children[place]?.scrollIntoView({ block: "nearest" }));
}
