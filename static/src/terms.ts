// Says what an operation or a driver action is: in the inspector, where the app puts a
// <cutaway-term>, and in a card beside the one that the pointer rests on.

import type { Entry, Glossary } from "./glossary.ts";
import { runScript } from "./late-script.ts";

/** How long the pointer rests before a card shows, and how long it has to reach the card. */
const REST_MS = 600;
const GRACE_MS = 250;
/** Between a card and what it is about, or the window's edge, in pixels. */
const GAP = 8;

/** A row of a graph, whatever names its term, and a token in an editor of IR. */
const WHOLE = ".scene:not(.far) .row:not(.more), [data-term]";
const TOKEN = ":is([data-language=llvm], [data-language=mlir], [data-language=spirv]) > .cm-line span";

/** glossary.js leaves it here. */
const arrived = globalThis as { cutawayGlossary?: Glossary };

let allowFetching: () => void;
const allowed = new Promise<void>((resolve) => (allowFetching = resolve));

/** Lets the glossary be fetched when it is wanted. Until now it would have held up the first picture. */
export function allowGlossary(): void {
  allowFetching();
}

async function glossary(): Promise<Glossary | undefined> {
  await allowed.then(() => runScript("glossary.js"));
  return arrived.cutawayGlossary;
}

function make<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, properties: Partial<HTMLElementTagNameMap[Tag]>) {
  return Object.assign(document.createElement(tag), properties);
}

function explanation({ name, sentence, book, address }: Entry): (Node | string)[] {
  const link = make("a", { href: address, target: "_blank", rel: "noreferrer", textContent: "Reference" });
  link.title = `See ${book}`;
  return [make("code", { textContent: name.replace(/^(?:@|action:)/, "") }), `: ${sentence} `, link];
}

class Term extends HTMLElement {
  static observedAttributes = ["of"];

  async attributeChangedCallback(): Promise<void> {
    const known = arrived.cutawayGlossary ?? (await glossary());
    const entry = known?.find(this.getAttribute("of") ?? "");
    if (known) this.replaceChildren(...(entry ? explanation(entry) : []));
    else this.textContent = "The glossary could not be fetched. Select this again to try once more.";
  }
}

async function entryFor(subject: HTMLElement): Promise<Entry | undefined> {
  const line = subject.dataset.term ?? (subject.closest(".cm-line") ?? subject).textContent;
  const entry = (await glossary())?.find(line);
  const token = subject.textContent.replaceAll('"', "");
  const isItsName = entry && (token.startsWith(entry.name) || entry.name.endsWith(`.${token}`));
  return subject.matches(WHOLE) || isItsName ? entry : undefined;
}

/** Beside a row or a step, so that its neighbours stay in sight; otherwise above, or else below. */
function place(card: HTMLElement, subject: HTMLElement): void {
  const { left, right, top, bottom } = subject.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = card;
  const fitsBeside = subject.matches(WHOLE) && right + width + 2 * GAP < innerWidth;
  const [x, y] = fitsBeside ? [right + GAP, top - GAP] : [left, top > height + GAP ? top - height : bottom];
  card.style.left = `${Math.max(GAP, Math.min(x, innerWidth - width - GAP))}px`;
  card.style.top = `${Math.max(GAP, Math.min(y, innerHeight - height - GAP))}px`;
}

export function explainTerms(): void {
  customElements.define("cutaway-term", Term);
  const card = make("div", { className: "term-card", role: "tooltip" });
  let pointed: HTMLElement | undefined;
  let timers: ReturnType<typeof setTimeout>[] = [];
  const stopTimers = () => timers.splice(0).forEach(clearTimeout);

  async function show(subject: HTMLElement | undefined): Promise<void> {
    const entry = subject && (await entryFor(subject));
    if (!entry || subject !== pointed || !timers.length || !subject.isConnected) return;
    card.replaceChildren(...explanation(entry));
    place(document.body.appendChild(card), subject);
  }

  addEventListener("pointermove", (event) => {
    const [target] = event.composedPath();
    if (event.pointerType === "touch" || event.buttons || !(target instanceof Element)) return;
    const subject = card.contains(target) ? card : (target.closest<HTMLElement>(`${WHOLE}, ${TOKEN}`) ?? undefined);
    if (subject === pointed) return;
    pointed = subject;
    stopTimers();
    if (subject === card) return;
    timers = [setTimeout(() => card.remove(), GRACE_MS), setTimeout(() => void show(subject), REST_MS)];
  });
  for (const type of ["pointerdown", "keydown", "wheel"]) {
    const dismiss = ({ target }: Event) => {
      if (target instanceof Node && card.contains(target)) return;
      stopTimers();
      card.remove();
    };
    addEventListener(type, dismiss, { capture: true, passive: true });
  }
}
