// What the pages of past games share.

import { api, ensureGuest } from "../api.js";
import { find } from "../dom.js";

const format = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** Put dates and times in the reader's own zone and language. */
export function localiseTimes() {
  for (const time of document.querySelectorAll("time")) {
    time.textContent = format.format(new Date(time.dateTime));
  }
}

/**
 * Go to a private table, to play on against bots from a position of a past game.
 * @param {string} game
 * @param {{deal: number, index: number, seat?: number}} position
 */
export async function practise(game, position) {
  await ensureGuest();
  const { code } = await api("POST", `/api/games/${game}/practice`, position);
  location.assign(`/t/${code}`);
}

/**
 * Replace a part of this page with what the server would now put there.
 * @param {string} selector
 */
export async function refresh(selector) {
  const page = await (await fetch(location.href)).text();
  find(selector).replaceWith(find(selector, new DOMParser().parseFromString(page, "text/html")));
  localiseTimes();
}
