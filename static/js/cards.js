// Pictures and names of cards and suits. The macros of pictures.html draw the same on the server.

import { sprite } from "./dom.js";

/** @type {Record<string, string>} */
const SUITS = { c: "clubs", d: "diamonds", h: "hearts", s: "spades", n: "no trump" };
/** @type {Record<string, string>} */
const RANKS = {
  7: "seven",
  8: "eight",
  9: "nine",
  T: "ten",
  J: "jack",
  Q: "queen",
  K: "king",
  A: "ace",
};
/** @type {Record<string, string>} */
const OTHERS = { B: "joker", Xx: "unknown card", back: "face-down card" };

/** @param {string} suit */
export function suitName(suit) {
  return SUITS[suit];
}

/** @param {string} face A card such as "Jd", the joker "B", an unknown card "Xx", or "back". */
export function cardName(face) {
  return OTHERS[face] ?? `${RANKS[face[0]]} of ${SUITS[face[1]]}`;
}

/** @param {string} face */
export function cardPicture(face) {
  const svg = sprite("card", "0 0 100 140", `cards.svg#card-${face}`);
  svg.dataset.face = face;
  svg.removeAttribute("aria-hidden");
  svg.setAttribute("role", "img");
  svg.setAttribute("aria-label", cardName(face));
  return svg;
}

/** @param {string} suit Screen readers skip its shape, so name it in words too. */
export function suitPicture(suit) {
  const svg = sprite("suit", "-10 -10 20 20", `cards.svg#${suit}`);
  svg.dataset.face = suit;
  return svg;
}
