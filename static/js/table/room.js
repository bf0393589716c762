// The waiting room: the seats, the start button and the table's terms.

/** @import { AddBot, SeatView, TableView } from "../messages" */
import { api } from "../api.js";
import { fill, find, h, icon } from "../dom.js";
import { write } from "../forms.js";
import { preferences, remember } from "../preferences.js";
import { avatar, sideOf, standing } from "./board.js";
import { code, isHost, view as latest, send } from "./connection.js";
import { button } from "./dialogs.js";
import { leave, openSeat, rename, sit } from "./people.js";
import { partnerOf, SEATS } from "./scene.js";
import { capital, count, nameOf } from "./words.js";

const chairs = SEATS.map((seat) => h("div", { role: "group", "aria-label": `Seat ${seat + 1}` }));
const levels = find("#bot-level");
find("#chairs").append(...chairs);
write(levels, preferences());
levels.addEventListener("change", () =>
  remember({ level: find(":checked", levels, HTMLInputElement).value }),
);

/** @param {TableView} view */
export function drawRoom(view) {
  const seats = view.seats ?? [];
  const empty = seats.filter((seat) => !seat).length;
  const seated = view.seat !== undefined;
  for (const seat of SEATS) {
    const person = seats[seat];
    fill(chairs[seat], ...(person ? occupied(view, seat, person) : vacant(view, seat)));
    chairs[seat].className = `chair ${sideOf(seat, view.seat ?? 0)} ${person ? "" : "vacant"}`;
  }
  fill(find("#last-game"), view.status === "finished" && lastGame(view));
  levels.hidden = !(isHost() && empty);
  find("#room-invitation").hidden = Boolean(view.quick);
  fill(find("#room-status"), status(view, empty));

  const pair = isHost() && !view.public && seats.filter((seat) => seat?.id).length === 2;
  const start = !empty
    ? "Start the game"
    : view.quick
      ? "Start with bots now"
      : `Start with ${count(empty, "bot")}`;
  fill(
    find("#room-actions"),
    seated &&
      empty > 0 &&
      !view.quick &&
      h("button", { class: "button", "data-open": "invite" }, icon("share"), "Invite friends"),
    mayStart(view) && button(start, () => startGame(), "primary large"),
    seated &&
      nameOf(view, view.seat) === "Guest" &&
      button([icon("person"), "Choose your name"], rename),
    pair && button("Find opponents together", seekTogether),
    seated && button(view.quick ? "Stop looking" : "Stand up", leave, "quiet"),
  );
  const terms = [
    view.public ? "Public" : "Private",
    `${capital(view.pace ?? "normal")} pace`,
    view.timer ? `${view.timer} s a turn` : "No timer",
    view.hints && !view.public && "Hints allowed",
    view.locked && "Locked",
  ];
  fill(find("#terms"), ...terms.map((term) => term && h("span", { class: "badge" }, term)));
}

/** @param {TableView} view Its seats may have changed hands since, so no team is named. */
function lastGame(view) {
  const score = [...(view.score ?? [])].sort((a, b) => b - a).join("–");
  const text = h("p", {}, "The last game ended ", h("b", {}, score));
  return h("div", { class: "notice row spread" }, text, reviewLink(view, "Review it", "small"));
}

/**
 * The fragment starts the review.
 * @param {TableView} view
 * @param {string} label
 */
export function reviewLink({ game_id }, label, kind = "") {
  return h("a", { class: `button ${kind}`, href: `/games/${game_id}#review` }, label);
}

/** @param {TableView} view */
export function mayStart(view) {
  return isHost() || Boolean(view.quick && view.seat !== undefined);
}

export function startGame(rotate = false) {
  send({ type: "start", bots: level(), rotate });
}

function level() {
  return /** @type {AddBot["level"]} */ (preferences().level);
}

async function seekTogether() {
  const preset = latest.preset === "tournament" ? "tournament" : "standard";
  location.assign(`/t/${(await api("POST", "/api/quickmatch", { preset, table: code })).code}`);
}

/**
 * @param {TableView} view
 * @param {number} empty
 */
function status(view, empty) {
  if (view.seat === undefined)
    return empty ? "Choose a seat to join in." : "Every seat is filled. You can watch.";
  if (view.quick && empty)
    return `Looking for ${empty} more ${empty === 1 ? "player" : "players"}…`;
  if (!mayStart(view)) return `${nameOf(view, view.host)} will start the game.`;
  return empty ? "Wait for your friends, or let bots fill the empty seats." : "Everyone is seated.";
}

/**
 * @param {TableView} view
 * @param {number} seat
 * @param {SeatView} person
 */
function occupied(view, seat, person) {
  const partner = view.seat !== undefined && seat === partnerOf(view.seat);
  const notes = [
    seat === view.seat ? "You" : partner && "Partner",
    seat === view.host && !view.quick && "Host",
    standing(person),
  ].filter(Boolean);
  const tally = person.games && `Won ${person.wins ?? 0} of ${person.games}`;
  return [
    h(
      "button",
      { class: "occupant", onclick: () => openSeat(seat) },
      avatar(person, seat % 2 === (view.seat ?? 0) % 2),
      h("bdi", {}, person.name),
      notes.length > 0 && h("small", {}, notes.join(" · ")),
      tally ? h("small", {}, tally) : null,
    ),
    person.bot &&
      view.seat === undefined &&
      button("Take this seat", () => sit(seat), "small primary"),
  ];
}

/**
 * @param {TableView} view
 * @param {number} seat
 */
function vacant(view, seat) {
  const across = partnerOf(seat);
  const partner =
    across === view.seat ? "Your partner" : view.seats?.[across] && `With ${nameOf(view, across)}`;
  const seated = view.seat !== undefined;
  // The table turns to keep you at the bottom, so with nobody else there a move would not show.
  const movable = !view.quick && (view.seats ?? []).filter(Boolean).length > 1;
  return [
    h("small", {}, partner || "Empty seat"),
    (!seated || movable) &&
      button(seated ? "Move here" : "Sit here", () => sit(seat), seated ? "small" : "primary"),
    isHost() && button("Add a bot", () => send({ type: "add_bot", seat, level: level() }), "small"),
  ];
}
