// Cards glide from where they were drawn last to where they are drawn now.
//
// Each card is a .piece with a key that it keeps from place to place. A new piece comes from the
// anchor that its data-from names, and one that is gone leaves for its data-to.

import { cardPicture } from "../cards.js";
import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */
/** @typedef {{x: number, y: number, width: number}} Spot */

const EASING = "cubic-bezier(0.25, 0.8, 0.3, 1)";

/**
 * @param {string} face
 * @param {{key: string, from?: string | number, to?: string | number}} route
 * @param {Child[]} marks
 */
export function piece(face, { key, from, to }, ...marks) {
  const route = { "data-key": key, "data-from": from, "data-to": to };
  return h("span", { class: "piece", ...route }, cardPicture(face), ...marks);
}

/**
 * Redraw, and move the pieces that it displaces.
 * @param {HTMLElement} board
 * @param {() => void} redraw
 * @param {number} duration Milliseconds for one card's journey.
 */
export function glide(board, redraw, duration) {
  const before = survey(board);
  redraw();
  for (const each of pieces(board)) for (const old of each.getAnimations()) old.cancel();
  // Everything is measured before anything moves, so that the page is laid out once.
  const after = survey(board);
  const anchors = new Map(
    [...board.querySelectorAll("[data-anchor]")].map((anchor) => [
      anchor.getAttribute("data-anchor") ?? undefined,
      spotOf(anchor),
    ]),
  );
  const frame = board.getBoundingClientRect();

  const arriving = [...after].filter(
    ([key, { element }]) => !before.has(key) && element.dataset.from,
  );
  arriving.forEach(([, { element, spot }], index) => {
    const from = anchors.get(element.dataset.from) ?? spot;
    const delay = (index * duration) / 12;
    const start = { ...displaced(spot, from, 0.5), opacity: 0 };
    element.animate([start, { opacity: 1, offset: 0.3 }, {}], {
      duration,
      delay,
      easing: EASING,
      fill: "backwards",
    });
  });
  for (const [key, { element, spot }] of before) {
    const now = after.get(key);
    if (!now) {
      if (element.dataset.to)
        depart(board, frame, element, spot, anchors.get(element.dataset.to), duration);
    } else if (Math.hypot(now.spot.x - spot.x, now.spot.y - spot.y) > 1) {
      const start = displaced(now.spot, spot, spot.width / now.spot.width);
      now.element.animate([start, {}], { duration, easing: EASING });
    }
  }
}

/**
 * A copy of a piece that is gone flies to an anchor, or with none turns over where it lies.
 * @param {HTMLElement} board
 * @param {DOMRect} frame
 * @param {HTMLElement} element
 * @param {Spot} spot
 * @param {Spot | undefined} to
 * @param {number} duration
 */
function depart(board, frame, element, spot, to, duration) {
  const ghost = h(
    "span",
    { class: "ghost", "aria-hidden": "true" },
    element.children[0].cloneNode(true),
  );
  ghost.style.cssText = `left:${spot.x - frame.x}px;top:${spot.y - frame.y}px;--card:${spot.width}px`;
  board.append(ghost);
  const end = to ? { ...displaced(spot, to, 0.4), opacity: 0 } : { transform: "rotateY(90deg)" };
  const timing = { duration: 1.4 * duration, easing: "ease-in-out" };
  ghost.animate([{ opacity: 1, offset: 0.7 }, end], timing).onfinish = () => ghost.remove();
}

/**
 * @param {Spot} spot
 * @param {Spot} to
 * @param {number} scale
 */
function displaced(spot, to, scale) {
  return { transform: `translate(${to.x - spot.x}px, ${to.y - spot.y}px) scale(${scale})` };
}

/** @param {HTMLElement} board */
function pieces(board) {
  return /** @type {HTMLElement[]} */ ([...board.querySelectorAll(".piece")]);
}

/** @param {HTMLElement} board */
function survey(board) {
  return new Map(
    pieces(board).map((element) => [element.dataset.key, { element, spot: spotOf(element) }]),
  );
}

/**
 * @param {Element} element
 * @returns {Spot}
 */
function spotOf(element) {
  const { x, y, width, height } = element.getBoundingClientRect();
  return { x: x + width / 2, y: y + height / 2, width: element.clientWidth };
}
