// The scripts that the first picture does not wait for.

import { addressOf } from "./standalone.ts";

const asked = new Map<string, Promise<boolean>>();

/** Runs one of the app's scripts, once, and says whether it came. One that did not is asked for again. */
export function runScript(name: string): Promise<boolean> {
  const run = async () => {
    const script = Object.assign(document.createElement("script"), { src: await addressOf(name) });
    const event = await new Promise<Event | string>((resolve) => {
      script.onload = script.onerror = resolve;
      document.head.append(script);
    });
    const came = event instanceof Event && event.type === "load";
    if (!came) asked.delete(name);
    return came;
  };
  const running = asked.get(name) ?? run();
  asked.set(name, running);
  return running;
}
