// The motion between two steps of a timeline. core/src/view/graph/morph.rs says what goes where.

const MOTION = { duration: 220, easing: "cubic-bezier(0.2, 0, 0, 1)" };

/**
 * Lets the graph's nodes glide to their new places, and fades in what is new. `glides` has three
 * numbers for each node that was there before: its index, and how far off it starts in x and y.
 */
export function morph(glides: Int32Array): void {
  if (matchMedia("(prefers-reduced-motion: reduce)").matches) return;
  const starts = new Map<string | undefined, string>();
  for (let at = 0; at < glides.length; at += 3) {
    starts.set(`${glides[at]}`, `${glides[at + 1]}px ${glides[at + 2]}px`);
  }
  // By the next frame the new scene is in the page, and not yet painted.
  requestAnimationFrame(() => {
    let moves = false;
    for (const node of document.querySelectorAll<HTMLElement>(".scene > .node")) {
      const start = starts.get(node.dataset.node);
      if (start === "0px 0px") continue;
      node.animate(start ? { translate: [start, "0px 0px"] } : { opacity: [0, 1] }, MOTION);
      moves = true;
    }
    // Wires and frames are drawn for the new places, so they come in as the nodes arrive.
    for (const drawn of moves ? document.querySelectorAll(".scene > :not(.node)") : []) {
      drawn.animate({ opacity: [0.1, 1] }, { ...MOTION, easing: "ease-in" });
    }
  });
}
