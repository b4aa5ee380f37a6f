export interface Reply {
  /** 0 if no server answered. */
  status: number;
  body: string;
  header(name: string): string | null;
}

const SECRET = "cutaway.secret";

let secret: string | null = null;

/** Moves the secret of `cutaway open` out of the address, into storage that only this port has. */
export function takeSecret(): void {
  const address = new URL(location.href);
  secret = address.searchParams.get("token");
  if (secret) {
    address.searchParams.delete("token");
    history.replaceState(history.state, "", address);
  }
  try {
    if (secret) localStorage.setItem(SECRET, secret);
    secret ??= localStorage.getItem(SECRET);
  } catch {
    // With storage turned off, the secret lasts until the page is reloaded.
  }
}

export function hasSecret(): boolean {
  return secret !== null;
}

/** A GET, or a POST if there is a body, which is JSON. It is sent after `delay` ms, and never rejects. */
export async function request(
  url: string,
  body: string | undefined,
  withSecret: boolean,
  delay: number,
  signal: AbortSignal,
): Promise<Reply> {
  const headers = new Headers(body ? { "content-type": "application/json" } : {});
  if (secret && withSecret) headers.set("authorization", `Bearer ${secret}`);
  const post = body && { method: "POST", body };
  if (delay > 0) await new Promise((resolve) => setTimeout(resolve, delay));
  try {
    const response = await fetch(url, { signal, headers, ...post });
    const header = (name: string) => response.headers.get(name);
    return { status: response.status, body: await response.text(), header };
  } catch {
    return { status: 0, body: "", header: () => null };
  }
}
