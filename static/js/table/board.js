// The parts of the table that are only looked at: the seats, the middle, trump and the score.

/** @import { SeatView, TableView } from "../messages" */
/** @import { Trick } from "./scene.js" */
import { cardPicture, suitName, suitPicture } from "../cards.js";
import { h, icon } from "../dom.js";
import { piece } from "./motion.js";
import { cardsOf, partnerOf, SEATS, tricksOf, turnedDown } from "./scene.js";
import { capital, count, nameOf, spoken, teamName, who, whom } from "./words.js";

/** Clockwise from the bottom. */
export const SIDES = ["south", "west", "north", "east"];

/**
 * @param {number} seat
 * @param {number} bottom
 */
export function sideOf(seat, bottom) {
  return SIDES[(seat + 4 - bottom) % 4];
}

/**
 * The teams differ in shape as well as in colour.
 * @param {SeatView | null | undefined} person
 * @param {boolean} ours
 */
export function avatar(person, ours) {
  const initial = person ? [...person.name][0].toUpperCase() : icon("plus");
  const face = person?.bot || person?.stand_in ? icon("bot") : initial;
  return h("span", { class: `avatar ${ours ? "us" : "them"}`, "aria-hidden": "true" }, face);
}

/**
 * A few words on who is in a seat, if there is anything to say.
 * @param {SeatView} person
 */
export function standing({ bot, stand_in, away, next, rating, provisional }) {
  if (next) return `Bot, then ${next}`;
  if (bot) return `${capital(bot)} bot`;
  if (stand_in) return "Bot standing in";
  if (away) return "Away";
  return rating === undefined ? "" : `${rating}${provisional ? "?" : ""}`;
}

/**
 * A card of this deal, marked if it is the left bower.
 * @param {TableView} view
 * @param {string} face
 * @param {{key?: string, from?: string | number, to?: string | number}} route
 */
export function dealt(view, face, { key = face, ...route }) {
  const { trump, left_bower_suit, game_id, deal } = view;
  const mark =
    trump &&
    face === `J${left_bower_suit}` &&
    h(
      "span",
      { class: "bower", role: "img", "aria-label": "the left bower, a trump" },
      suitPicture(trump),
    );
  return piece(face, { key: `${game_id}/${deal}/${key}`, ...route }, mark);
}

/**
 * What is on a seat's name plate.
 * @param {TableView} view
 * @param {number} seat
 * @param {number} bottom
 */
export function plate(view, seat, bottom) {
  const person = view.seats?.[seat];
  const partner = view.seat !== undefined && seat === partnerOf(view.seat);
  const note = (person && standing(person)) || (seat === view.seat ? "You" : partner && "Partner");
  return [
    avatar(person, seat % 2 === bottom % 2),
    h("span", { class: "who" }, h("bdi", {}, nameOf(view, seat)), note && h("small", {}, note)),
    seat === view.dealer &&
      h("span", { class: "dealer", role: "img", "aria-label": "Dealer", title: "Dealer" }),
  ];
}

/**
 * A seat's part in this deal.
 * @param {TableView} view
 * @param {number} seat
 */
export function role(view, seat) {
  if (view.idle?.includes(seat)) return h("span", { class: "role out" }, "Sits out");
  if (seat === view.lone_defender) return h("span", { class: "role" }, "Alone");
  if (seat !== view.maker || !view.trump) return null;
  return h("span", { class: "role" }, suitPicture(view.trump), view.alone ? "Alone" : "Maker");
}

/**
 * The cards of a seat other than the one at the bottom.
 * @param {TableView} view
 * @param {number} seat
 */
export function holding(view, seat) {
  return cardsOf(view, seat).map((face, index) => {
    const key = face === "back" || face === "Xx" ? `${seat}.${index}` : face;
    return dealt(view, face, { key, from: view.trump ? undefined : view.dealer });
  });
}

/**
 * @param {TableView} view
 * @param {Trick} trick
 * @param {number} bottom
 */
export function trickCards(view, { cards, winner }, bottom) {
  return SEATS.map((seat) => {
    const face = cards[seat];
    if (!face) return null;
    const outcome = winner === undefined ? "" : seat === winner ? "won" : "lost";
    return h(
      "div",
      { class: `slot ${sideOf(seat, bottom)} ${outcome}` },
      h("span", { class: "visually-hidden" }, `${who(view, seat)} played`),
      dealt(view, face, { key: face === "Xx" ? `played.${seat}` : face, from: seat, to: winner }),
      seat === winner && h("span", { class: "wins" }, icon("check"), "Wins"),
    );
  });
}

/**
 * The kitty, and around it what each player said.
 * @param {TableView} view
 * @param {number} bottom
 */
export function bidding(view, bottom) {
  const { upcard, upcard_taken, dealer, phase } = view;
  const down = turnedDown(view);
  const kitty =
    upcard &&
    phase !== "play" &&
    h(
      "div",
      { class: "slot kitty" },
      h("span", { class: "pile", "aria-hidden": "true" }, cardPicture("back"), cardPicture("back")),
      !down && !upcard_taken && h("span", { class: "visually-hidden" }, "The upcard is the"),
      !down && !upcard_taken && dealt(view, upcard, { from: dealer, to: "upcard" }),
      down && h("span", { class: "refused" }, `Not ${suitName(upcard[1])}`),
    );
  const bubbles = Object.entries(view.said ?? {}).map(([key, move]) => {
    const seat = Number(key);
    const quiet = move === "pass" || move === "turn down";
    return h(
      "p",
      { class: `said ${sideOf(seat, bottom)} ${quiet ? "" : "loud"}` },
      h("span", { class: "visually-hidden" }, `${who(view, seat)}: `),
      spoken(view, seat, move),
    );
  });
  return [kitty, ...bubbles];
}

/** @param {TableView} view */
export function trumpSign(view) {
  const { trump, maker } = view;
  if (!trump) return [h("span", { class: "who" }, h("b", {}, "Trump"), h("small", {}, "not made"))];
  const by = `by ${whom(view, maker)}`;
  return [
    suitPicture(trump),
    h(
      "span",
      { class: "who" },
      h("span", { class: "visually-hidden" }, "Trump: "),
      h("b", {}, capital(suitName(trump))),
      h("small", {}, by),
    ),
  ];
}

/**
 * @param {TableView} view
 * @param {number} team
 * @param {boolean} ours
 */
export function teamScore(view, team, ours) {
  const points = view.score?.[team] ?? 0;
  const tricks = tricksOf(view, team);
  return h(
    "div",
    { class: `team ${ours ? "us" : "them"}` },
    h("bdi", {}, teamName(view, team)),
    h(
      "b",
      { class: "points" },
      String(points),
      h("span", { class: "visually-hidden" }, " points,"),
    ),
    h("span", { class: `tricks ${tricks ? "some" : ""}` }, count(tricks, "trick")),
    view.options?.target === 10 && scoreCards(Math.min(points, 10), ours ? "h" : "s"),
  );
}

/**
 * The traditional 6 and 4, laid so that one pip shows for each point.
 * @param {number} points
 * @param {string} suit
 */
function scoreCards(points, suit) {
  const faces = points > 6 ? [`4${suit}`, `6${suit}`] : [`6${suit}`, "back"];
  const attributes = { class: "score-cards", "data-points": points, "aria-hidden": "true" };
  return h("span", attributes, ...faces.map(cardPicture));
}
