// Lets a command work the page's own controls, so that it does just what a click would.

export interface Control {
  title: string;
  operate(): void;
}

const shown = (element: Element): boolean => element.checkVisibility();

function find(selector: string): HTMLElement | undefined {
  return [...document.querySelectorAll<HTMLElement>(selector)].find(shown);
}

export function isShown(selector: string): boolean {
  return find(selector) !== undefined;
}

/** Gives a control the focus, and presses it if it is a button. */
export function operate(selector: string): void {
  const control = find(selector);
  control?.focus();
  if (control instanceof HTMLButtonElement) control.click();
}

/** Gives the focus to the main thing in a part of the page, once that has been drawn. */
export function enter(selector: string): void {
  const MAIN = "[tabindex='0'], .menu-item";
  requestAnimationFrame(() => {
    const parts = [...document.querySelectorAll<HTMLElement>(`${selector}, ${selector} :is(${MAIN}, .editor)`)];
    const inner = parts.filter(shown).map((part) => part.shadowRoot?.querySelector<HTMLElement>(MAIN) ?? part);
    inner.find((part) => part.matches(MAIN))?.focus();
  });
}

/** Whether a key would be text, or choose from a list, where it was pressed. */
export function isTyping(event: KeyboardEvent): boolean {
  const [target] = event.composedPath();
  const FIELD = "input:not([type=checkbox], [type=range]), textarea, select, [contenteditable=true]:not([aria-readonly=true])";
  return target instanceof Element && target.matches(FIELD);
}

function chip(button: HTMLButtonElement): Control {
  const group = button.parentElement?.closest("[aria-label]")?.ariaLabel;
  const verb = button.ariaPressed ? `turn ${button.ariaPressed === "true" ? "off" : "on"} ` : "";
  return { title: `${group}: ${verb}${button.textContent}`, operate: () => button.click() };
}

function choices(select: HTMLSelectElement): Control[] {
  const others = [...select.options].filter((option) => !option.selected);
  return others.map(({ label, value }) => ({
    title: `${select.ariaLabel}: ${label}`,
    operate() {
      select.value = value;
      select.dispatchEvent(new Event("change", { bubbles: true }));
    },
  }));
}

/** Every switch, and every option of every list, that is on screen. */
export function controlsOnScreen(): Control[] {
  const chips = [...document.querySelectorAll<HTMLButtonElement>("button.chip")].filter(shown);
  const lists = [...document.querySelectorAll("select")].filter(shown);
  return [...chips.map(chip), ...lists.flatMap(choices)];
}
