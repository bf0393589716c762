// What the table says, in the words that players use.

/** @import { DealSummary, TableView } from "../messages" */
import { cardName, suitName } from "../cards.js";
import { h } from "../dom.js";
import { currentTrick, partnerOf, tricksOf, turnedDown, undone } from "./scene.js";

/** @param {string} text */
export function capital(text) {
  return text[0].toUpperCase() + text.slice(1);
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {TableView} view */
export function tableName({ name, quick, code }) {
  return name || (quick ? "Quick match" : `Table ${code}`);
}

/**
 * @param {TableView} view
 * @param {number} [seat]
 */
export function nameOf(view, seat = 0) {
  return view.seats?.[seat]?.name ?? `Seat ${seat + 1}`;
}

/**
 * A name, or "you", for the middle of a sentence.
 * @param {TableView} view
 * @param {number} [seat]
 */
export function whom(view, seat) {
  return seat === view.seat ? "you" : nameOf(view, seat);
}

/**
 * A name, or "You", to begin a sentence.
 * @param {TableView} view
 * @param {number} [seat]
 */
export function who(view, seat) {
  return seat === view.seat ? "You" : nameOf(view, seat);
}

/**
 * @param {TableView} view
 * @param {number} team
 */
export function teamName(view, team) {
  if (view.seat === undefined) return `${nameOf(view, team)} & ${nameOf(view, team + 2)}`;
  return view.seat % 2 === team ? "Us" : "Them";
}

/**
 * A bid as it is spoken.
 * @param {TableView} view
 * @param {number} seat
 * @param {string} move
 */
export function spoken(view, seat, move) {
  const [verb, suit] = move.split(" ");
  const alone = move.endsWith("alone") ? ", alone!" : "";
  if (verb === "call") return capital(suitName(suit)) + alone;
  if (verb === "order") return (seat === view.dealer ? "I pick it up" : "Pick it up") + alone;
  /** @type {Record<string, string>} */
  const others = { turn: "Turned down", defend: "I defend alone!", under: "Going under" };
  return others[verb] ?? capital(verb);
}

/**
 * The words on a bid's button.
 * @param {TableView} view
 * @param {string} move
 */
export function bidLabel(view, move) {
  const forced = move === "order alone" && ", and go alone";
  return h("span", {}, ...[bidWords(view, move)].flat(), forced);
}

/**
 * @param {TableView} view
 * @param {string} move
 */
function bidWords(view, move) {
  const [verb, suit] = move.split(" ");
  const dealing = view.seat === view.dealer;
  switch (verb) {
    case "call":
      return capital(suitName(suit));
    case "order":
      if (dealing) return "Pick it up";
      return [
        "Tell ",
        h("bdi", {}, nameOf(view, view.dealer)),
        ` to pick up the ${cardName(view.upcard ?? "Xx")}`,
      ];
    case "defend":
      return "Defend alone";
    case "redeal":
      return "Claim a redeal";
    case "under":
      return "Go under";
    default:
      if (view.phase === "defend") return "Defend together";
      return dealing && view.phase === "order" ? "Turn it down" : "Pass";
  }
}

/**
 * What the table is waiting for.
 * @param {TableView} view
 */
export function prompt(view) {
  if (view.turn === undefined || !view.phase || view.phase === "over") return "";
  const { cards, winner } = currentTrick(view);
  const leading = winner !== undefined || !cards.some(Boolean);
  const mustCall = view.legal?.length && !view.legal.includes("pass");
  const [yours, theirs] = {
    order: ["Your bid", "is bidding"],
    call: [mustCall ? "You must name trump" : "Name trump, or pass", "is bidding"],
    benny: ["The Benny! Name trump before you look", "must name trump unseen"],
    defend: [`${nameOf(view, view.maker)} is going alone`, "may defend alone"],
    pick_up: ["Discard one card, face down", "is discarding"],
    give: ["Give your partner your best card", "is giving a card"],
    make_room: ["You have your partner's card. Discard one", "is discarding"],
    play: leading ? ["Your lead", "to lead"] : ["Your turn", "to play"],
  }[view.phase];
  return view.turn === view.seat ? yours : `${nameOf(view, view.turn)} ${theirs}`;
}

export const OUTCOMES = {
  passed_out: "Thrown in",
  redeal: "Redeal",
  made: "Made it",
  march: "A march!",
  lone_march: "A lone march!",
  euchre: "Euchred!",
  lone_euchre: "Euchred by one!",
  super_euchre: "Super euchre!",
};

/**
 * One sentence on why a deal scored as it did.
 * @param {TableView} view
 * @param {DealSummary} deal
 */
export function verdict(view, { outcome, maker, trump, alone, tricks, points }) {
  if (outcome === "redeal") return "A farmer's hand was shown, so the cards are dealt again.";
  if (maker === undefined || !trump) return "Everyone passed twice, so nobody scores.";
  const taken = tricks[maker % 2];
  const scorers = points[0] ? 0 : 1;
  const team = teamName(view, scorers);
  const score = `${count(points[scorers], "point")} to ${view.seat === undefined ? team : team.toLowerCase()}`;
  const call = `${who(view, maker)} ${alone ? "went alone in" : "called"} ${suitName(trump)}`;
  const helped = alone ? "" : ` with ${whom(view, partnerOf(maker))}`;
  if (scorers === maker % 2) {
    return `${call} and took ${taken === 5 ? "all five" : taken} tricks${helped}: ${score}.`;
  }
  const against = outcome === "lone_euchre" ? " against a lone defender" : "";
  const took = taken ? `only ${taken} of the 3 tricks needed` : "no tricks";
  return `${call} but took ${took}${against}: ${score}.`;
}

/**
 * @param {TableView} view
 * @param {number} first The team to name first.
 */
export function scoreLine(view, first) {
  return [first, 1 - first].map((t) => `${teamName(view, t)} ${view.score?.[t]}`).join(", ");
}

/**
 * For a screen reader: the move that led from `before` to `view`, and what came of it.
 * @param {TableView} before
 * @param {TableView} view
 */
export function narrateMove(before, view) {
  if (undone(before, view) || !view.last_move) return ["A move was taken back."];
  const { seat, move } = view.last_move;
  const [verb, card] = move.split(" ");
  const name = who(view, seat);
  const lines = [];
  if (verb === "play") lines.push(`${name} played the ${cardName(card)}.`);
  else if (verb === "discard") lines.push(`${name} discarded.`);
  else if (verb === "give") lines.push(`${name} gave a card.`);
  else {
    const said = turnedDown(view) && !turnedDown(before) ? "turn down" : move;
    lines.push(`${name}: ${spoken(view, seat, said)}.`.replace("!.", "!"));
  }
  if (view.trump && !before.trump) lines.push(trumpLine(view));
  const winner = view.won?.[before.won?.length ?? 0];
  if (winner !== undefined) {
    const taken = tricksOf(view, winner % 2);
    lines.push(
      `${who(view, winner)} took the trick. ${teamName(view, winner % 2)}: ${count(taken, "trick")}.`,
    );
  }
  if (view.phase === "over" && view.last_deal) {
    lines.push(verdict(view, view.last_deal), `Score: ${scoreLine(view, (view.seat ?? 0) % 2)}.`);
  }
  return lines;
}

/**
 * For a screen reader: a deal that has just begun, or that was joined part way.
 * @param {TableView} view
 */
export function narrateDeal(view) {
  const lines = [
    `${who(view, view.dealer)} dealt, and turned up the ${cardName(view.upcard ?? "Xx")}.`,
  ];
  if (view.trump) lines.push(trumpLine(view));
  if (view.hand?.length) lines.push(`You hold: ${view.hand.map(cardName).join(", ")}.`);
  return lines;
}

/** @param {TableView} view */
function trumpLine({ trump = "n" }) {
  return trump === "n" ? "There is no trump." : `${capital(suitName(trump))} are trump.`;
}
