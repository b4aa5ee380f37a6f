export interface Reply {
  /** 0 if no server answered. */
  status: number;
  body: string;
  header(name: string): string | null;
}

/** A GET, or a POST if there is a body, which is JSON. It never rejects. */
export async function request(url: string, body?: string, signal?: AbortSignal): Promise<Reply> {
  const post = body && { method: "POST", body, headers: { "content-type": "application/json" } };
  try {
    const response = await fetch(url, { signal, ...post });
    const header = (name: string) => response.headers.get(name);
    return { status: response.status, body: await response.text(), header };
  } catch {
    return { status: 0, body: "", header: () => null };
  }
}
