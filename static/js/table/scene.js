// What lies where, read from a view. Nothing here judges a move: the server has done that.

/** @import { TableView } from "../messages" */

export const SEATS = [0, 1, 2, 3];
const PHASES = "order call benny defend pick_up give make_room play over".split(" ");

/** @typedef {{cards: (string | undefined)[], winner?: number}} Trick The cards are by seat. */

/** @param {number} seat */
export function partnerOf(seat) {
  return (seat + 2) % 4;
}

/** @param {TableView} view Whether its viewer has no seat, now or from the next deal. */
export function watching(view) {
  return (view.seat ?? view.next_seat) === undefined;
}

/**
 * @param {TableView} view
 * @param {number} index
 * @returns {Trick}
 */
function trickAt(view, index) {
  return { cards: SEATS.map((seat) => view.played?.[4 * index + seat]), winner: view.won?.[index] };
}

/**
 * The trick in the middle. A finished one lies there until the next lead.
 * @param {TableView} view
 */
export function currentTrick(view) {
  const finished = view.won?.length ?? 0;
  const open = trickAt(view, finished);
  return finished && !open.cards.some(Boolean) ? trickAt(view, finished - 1) : open;
}

/**
 * The last finished trick, of this deal or else of the one before.
 * @param {TableView} view
 * @returns {Trick | undefined}
 */
export function lastTrick(view) {
  if (view.won?.length) return trickAt(view, view.won.length - 1);
  const { trick, winner } = view.last_deal ?? {};
  return trick && { cards: trick.map((card) => card ?? undefined), winner };
}

/**
 * @param {TableView} view
 * @param {number} team
 */
export function tricksOf(view, team) {
  return (view.won ?? []).filter((seat) => seat % 2 === team).length;
}

/**
 * A seat's cards, with "back" for each that this view doesn't show.
 * @param {TableView} view
 * @param {number} seat
 * @returns {string[]}
 */
export function cardsOf(view, seat) {
  const known = view.hands?.[seat] ?? (seat === view.seat ? view.hand : undefined);
  if (known?.length) return known;
  const played = Object.keys(view.played ?? {}).filter((slot) => Number(slot) % 4 === seat).length;
  const discarding = view.turn === seat && (view.phase === "pick_up" || view.phase === "make_room");
  return Array(5 - played + Number(discarding)).fill("back");
}

/** @param {TableView} view */
export function turnedDown(view) {
  const called = Object.values(view.said ?? {}).some((move) => move.startsWith("call"));
  return view.upcard !== "B" && (view.phase === "call" || called);
}

/**
 * Whether `view` is one move on from `before`, in the same game.
 * @param {TableView | undefined} before
 * @param {TableView} view
 * @returns {before is TableView}
 */
export function follows(before, view) {
  return before?.game_id === view.game_id && before?.step === (view.step ?? 0) - 1;
}

/**
 * Whether the step from `before` took moves back.
 * @param {TableView} before
 * @param {TableView} view
 */
export function undone(before, view) {
  const otherMover = view.last_move?.seat !== before.turn;
  return before.deal === view.deal && (progress(view) < progress(before) || otherMover);
}

/**
 * A number that no move of a deal makes smaller.
 * @param {TableView} view
 */
function progress({ phase = "order", said = {}, played = {} }) {
  return 10 * (PHASES.indexOf(phase) + Object.keys(played).length) + Object.keys(said).length;
}

/**
 * The old deal as it ended. The server skips this view, as a deal's last move also deals the next.
 * @param {TableView} before
 * @param {TableView} next
 * @returns {TableView}
 */
export function dealEnd(before, next) {
  const { trick = [], winner } = next.last_deal ?? {};
  const won = before.won ?? [];
  const gone = (/** @type {string} */ card) => !trick.includes(card);
  const played = { ...before.played };
  trick.forEach((card, seat) => {
    if (card) played[4 * won.length + seat] = card;
  });
  return {
    ...before,
    phase: "over",
    turn: undefined,
    legal: [],
    hand: before.hand?.filter(gone),
    hands: before.hands?.map((hand) => hand.filter(gone)),
    played,
    won: winner === undefined ? won : [...won, winner],
    said: next.last_move && !trick.length ? saying(before, next.last_move) : undefined,
    step: next.step,
    score: next.score,
    last_move: next.last_move,
    last_deal: next.last_deal,
  };
}

/**
 * How the table looks while your move is on its way to the server.
 * @param {TableView} view
 * @param {string} move
 * @returns {TableView}
 */
export function expecting(view, move) {
  const [verb, ...cards] = move.split(" ");
  const seat = view.seat ?? 0;
  const hand = view.hand?.filter((card) => !cards.includes(card));
  const sent = { ...view, hand, legal: [], turn: undefined };
  if (verb === "discard" || verb === "give") return sent;
  if (verb !== "play") return { ...sent, said: saying(view, { seat, move }) };
  const slot = 4 * (view.won?.length ?? 0) + seat;
  return { ...sent, said: undefined, played: { ...view.played, [slot]: cards[0] } };
}

/**
 * @param {TableView} view
 * @param {{seat: number, move: string}} said
 */
function saying(view, { seat, move }) {
  return { ...view.said, [seat]: move };
}
