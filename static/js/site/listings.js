// A table as a row of the lobby, or of "Your tables".

import { fill, h, icon } from "../dom.js";

/** @import {Listing, SeatView} from "../messages.js" */

/**
 * @param {Element} list
 * @param {Listing[]} tables
 * @param {string} me
 */
export function showTables(list, tables, me) {
  const rows = new Map([...list.children].map((row) => [row.getAttribute("data-code"), row]));
  const shown = tables.map((table) => {
    // A row outlives changes to its score, so that its link keeps the focus.
    const row = rows.get(table.code) ?? h("li", { class: "listing", "data-code": table.code });
    fill(row, ...describe(table, me));
    return row;
  });
  fill(list, ...shown);
}

/**
 * @param {Listing} table
 * @param {string} me
 */
function describe(table, me) {
  const people = table.seats.filter((seat) => seat?.id);
  const seat = table.seats.findIndex((each) => me && each?.id === me);
  const title =
    table.name || (table.quick ? "Quick match" : `${people[0]?.name ?? "Guest"}'s table`);
  const us = Math.max(seat, 0) % 2;
  const resume = table.status === "playing" ? "Resume" : "Open";
  const action = seat >= 0 ? resume : table.joinable ? "Join" : "Watch";
  const rules = table.preset ? `${table.preset} rules` : table.rules.join(" · ");
  const badge = table.score ? `${table.score[us]}–${table.score[1 - us]}` : "Not started";
  return [
    h(
      "div",
      { class: "about" },
      h("strong", {}, h("bdi", {}, title)),
      table.status !== "finished" &&
        h("span", { class: `badge ${table.score ? "good" : ""}` }, badge),
      table.rated && h("span", { class: "badge warn" }, "Rated"),
      h("div", { class: "muted small rules" }, rules),
    ),
    h("div", { class: "teams" }, team(table, us), h("i", {}, "against"), team(table, 1 - us)),
    h(
      "a",
      {
        class: `button ${["Join", "Resume"].includes(action) ? "primary" : ""}`,
        href: `/t/${table.code}`,
        "aria-label": `${action}: ${title}`,
      },
      action,
    ),
  ];
}

/**
 * @param {Listing} table
 * @param {number} side
 */
function team(table, side) {
  return h("div", {}, sitter(table.seats[side]), sitter(table.seats[side + 2]));
}

/** @param {SeatView | null} seat */
function sitter(seat) {
  if (!seat) return h("span", { class: "muted" }, icon("plus"), h("span", {}, "Free seat"));
  const rating = seat.rating && h("small", {}, `${seat.rating}${seat.provisional ? "?" : ""}`);
  return h("span", {}, icon(seat.bot ? "bot" : "person"), h("bdi", {}, seat.name), rating || null);
}
