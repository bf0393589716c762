// Holding the server to the hash that this browser was shown before the game's first deal.

import { find } from "../dom.js";

/** @param {string} hex */
async function sha256(hex) {
  const bytes = Uint8Array.from(hex.match(/../g) ?? [], (pair) => Number.parseInt(pair, 16));
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return [...digest].map((byte) => byte.toString(16).padStart(2, "0")).join("");
}

/** @param {string} game */
export async function checkPromise(game) {
  const seed = document.querySelector("#seed")?.textContent;
  if (!seed) return;
  const notice = find("#promise");
  const shown = localStorage.getItem(`seed-hash:${game}`);
  if (!shown) {
    notice.textContent = "This browser was not at the table, so it has no hash to compare.";
    return;
  }
  // Browsers do their own hashing on HTTPS and localhost only.
  const hash = crypto.subtle ? await sha256(seed) : find("#seed-hash").textContent;
  const kept = hash === shown && find("#seed-hash").textContent === shown;
  notice.classList.add(kept ? "good" : "bad");
  notice.textContent = kept
    ? "This is the same hash that your browser was shown at the table."
    : `This is NOT the hash that your browser was shown at the table, which was ${shown}.`;
}
