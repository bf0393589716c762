// The end of a game: who won, the score sheet, and what to do next.

/** @import { DealSummary, TableView } from "../messages" */
import { suitName, suitPicture } from "../cards.js";
import { fill, find, h } from "../dom.js";
import { button } from "./dialogs.js";
import { mayStart, reviewLink, startGame } from "./room.js";
import { count, nameOf, OUTCOMES, scoreLine, teamName, verdict, who } from "./words.js";

const CUT_SHORT = {
  played_out: "",
  conceded: "The game was conceded.",
  called_off: "The game was called off.",
  abandoned: "The game was abandoned.",
};

/**
 * @param {TableView} view As the game ended.
 * @param {TableView} now Who is still here, and who is host.
 * @param {() => void} toRoom
 */
export function drawEnding(view, now, toRoom) {
  const ours = (view.seat ?? 0) % 2;
  const last = view.last_deal;
  const how = CUT_SHORT[view.ending ?? "played_out"] || (last ? verdict(view, last) : "");
  const title = view.practice && last ? OUTCOMES[last.outcome] : headline(view);
  fill(find("#ending-title"), title);
  fill(find("#ending-score"), !view.practice && h("b", {}, `${scoreLine(view, ours)}. `), how);
  fill(find("#sheet"), sheet(view, [ours, 1 - ours]));
  find("#sheet").hidden = Boolean(view.practice) || !view.sheet?.length;

  const actions = find("#ending-actions");
  if (view.practice) {
    const back = document.referrer.startsWith(`${location.origin}/`) ? document.referrer : "/games";
    return fill(
      actions,
      h("p", { class: "muted" }, "This was practice, and counts nowhere."),
      h("a", { class: "button primary", href: back }, "Go back"),
    );
  }
  const full = now.seats?.every(Boolean);
  const starter = full && mayStart(now);
  const note = full
    ? `${nameOf(now, now.host)} can start a rematch.`
    : "Somebody has left the table.";
  fill(
    actions,
    starter && button("Rematch", () => startGame(), "primary"),
    starter && button("Change partners", () => startGame(true)),
    !starter && view.seat !== undefined && h("p", { class: "muted" }, note),
    reviewLink(view, "Review the game"),
    button("Seats and rules", toRoom),
  );
}

/** @param {TableView} view */
function headline(view) {
  const { winner, seat, ending } = view;
  if (winner === undefined) return ending === "played_out" ? "It's a tie" : "No result";
  return seat !== undefined && seat % 2 === winner
    ? "You win!"
    : `${nameOf(view, winner)} and ${nameOf(view, winner + 2)} win`;
}

/**
 * @param {TableView} view
 * @param {number[]} teams
 */
function sheet(view, teams) {
  const totals = [0, 0];
  const rows = (view.sheet ?? []).map((deal, index) => {
    const scores = teams.map((team) => {
      const points = deal.points[team];
      totals[team] += points;
      const cell = points
        ? [h("small", {}, `+${points} `), h("b", {}, String(totals[team]))]
        : [String(totals[team])];
      return h("td", { class: "number" }, ...cell);
    });
    return h(
      "tr",
      {},
      h("th", { scope: "row" }, String(index + 1)),
      h("td", {}, ...story(view, deal)),
      ...scores,
    );
  });
  const names = teams.map((team) => h("th", { class: "number" }, teamName(view, team)));
  const head = h("tr", {}, h("th", {}, "Deal"), h("th", {}, "Maker"), ...names);
  return h("table", { class: "data" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/**
 * @param {TableView} view
 * @param {DealSummary} deal
 */
function story(view, { outcome, maker, trump, alone, tricks }) {
  if (maker === undefined || !trump) return [OUTCOMES[outcome]];
  const result = [
    alone && "alone",
    count(tricks[maker % 2], "trick"),
    outcome.endsWith("euchre") && "euchred",
  ];
  return [
    suitPicture(trump),
    h("span", { class: "visually-hidden" }, `${suitName(trump)}:`),
    " ",
    h("bdi", {}, who(view, maker)),
    " ",
    h("small", {}, result.filter(Boolean).join(", ")),
  ];
}
