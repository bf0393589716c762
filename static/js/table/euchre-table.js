// <euchre-table> draws views. It has no socket, so a live table and a replay can both drive it.
//
// Link css/table.css, give the element a height, and call `show`. Its events, with their details:
// "move" (the move's text), "seat" (whose name was pressed) and "drawn" (the view now in sight).

/** @import { TableView } from "../messages" */
import { fill, h, icon, setAttribute } from "../dom.js";
import { bidding, holding, plate, role, SIDES, teamScore, trickCards, trumpSign } from "./board.js";
import { Controls } from "./controls.js";
import { glide } from "./motion.js";
import { currentTrick, dealEnd, expecting, follows, lastTrick, undone } from "./scene.js";
import { narrateDeal, narrateMove, OUTCOMES, prompt, verdict, who } from "./words.js";

/**
 * @typedef {object} Showing
 * @property {boolean} [animate] Move the cards, and pause over a finished trick or deal.
 * @property {number} [bottom] The seat to draw nearest. By default the view's own, or else 0.
 * @property {boolean} [live] Offer the view's legal moves, and let names be pressed.
 * @property {number} [beat] Seconds that the pauses are measured in. By default the view's.
 */

/** In beats. Each is a little under what the server's bots and timers allow for it. */
const PAUSE = { move: 0.4, trick: 1.9, deal: 5 };
const GLIDE_MS = 320;
const stillness = matchMedia("(prefers-reduced-motion: reduce)");

export class EuchreTable extends HTMLElement {
  /** A place beside the bottom seat for the page's own buttons. */
  tools = h("div", { class: "tools" });

  #controls = new Controls((move) => this.#emit("move", move));
  #scores = h("div", { class: "scores", role: "group", "aria-label": "Score" });
  #trump = h("p", { class: "trump" });
  #seats = SIDES.map((side) => h("div", { class: `seat ${side}` }));
  #middle = h("div", { class: "middle", "data-anchor": "middle" });
  #prompt = h("div", { class: "prompt" });
  #clock = h("span", { class: "clock", role: "timer" });
  #log = h("div", { class: "visually-hidden", role: "log", "aria-label": "The play so far" });
  #recall = h(
    "button",
    { class: "button recall", onclick: () => this.#openLastTrick() },
    icon("trick"),
    h("span", {}, "Last trick"),
  );
  #dialog = h("dialog", { class: "last-trick", "aria-label": "Last trick" });
  #board = h(
    "div",
    { class: "board" },
    this.#scores,
    this.#trump,
    ...this.#seats.slice(1),
    this.#middle,
    h("div", { class: "dock" }, this.#prompt, this.#controls.bids),
    this.#controls.hand,
    this.#seats[0],
    this.tools,
    this.#recall,
  );

  /** @type {TableView | undefined} The last view given. What is drawn may be ahead of it or behind. */
  #view;
  /** @type {TableView} */
  #drawn = {};
  /** @type {Required<Showing>} */
  #showing = { animate: false, bottom: 0, live: false, beat: 0 };
  /** The step whose finished trick has been gathered up. */
  #gathered = -1;
  #note = "";
  #expected = "";
  #shows = 0;
  #endPause = () => {};

  connectedCallback() {
    this.classList.add("felt");
    this.append(this.#board, this.#dialog, this.#log);
  }

  /**
   * Draw any view of a game. With `hands`, every hand is face up.
   * @param {TableView} view
   * @param {Showing} [showing]
   * @returns {Promise<void>} Settles when the eye has had its time. Another call cuts that short.
   */
  async show(
    view,
    { animate = false, bottom = view.seat ?? 0, live = false, beat = view.beat ?? 0 } = {},
  ) {
    const before = this.#view;
    const call = ++this.#shows;
    this.hurry();
    this.#view = view;
    this.#showing = { animate, bottom, live, beat: animate ? beat : 0 };
    if (before?.game_id === view.game_id && before?.step === view.step) {
      return this.#draw(this.#expected ? expecting(view, this.#expected) : view);
    }

    this.#note = this.#expected = "";
    this.#gathered = -1;
    const moved = follows(before, view);
    const dealt = !moved || before.deal !== view.deal;
    if (moved && before.phase !== "over") {
      const ended = dealt ? dealEnd(before, view) : view;
      this.#announce(narrateMove(before, ended));
      if (dealt && this.#showing.beat) {
        this.#draw(ended);
        await this.#pause(ended.won?.length ? PAUSE.deal : PAUSE.trick);
        if (call !== this.#shows) return;
      }
    }
    this.#draw(view);
    if (dealt) this.#announce(narrateDeal(view));
    if (live && view.turn === view.seat) this.#announce([prompt(view)]);

    const trickTaken = currentTrick(view).winner !== undefined;
    if (!moved || undone(before, view)) return;
    await this.#pause(
      view.phase === "over" ? PAUSE.deal / 2 : trickTaken ? PAUSE.trick : PAUSE.move,
    );
    // A replay leaves the trick lying, and so does a game with no pauses.
    const gathering = trickTaken && live && this.#showing.beat && view.phase !== "over";
    if (gathering && call === this.#shows && this.#drawn === view) {
      this.#gathered = view.step ?? -1;
      this.#draw(view);
    }
  }

  /** End the pause that `show` is making, if any. */
  hurry() {
    this.#endPause();
  }

  /**
   * Show a move of the viewer's at once, before the server has taken it. With none, put it back.
   * @param {string} [move]
   */
  expect(move = "") {
    if (!this.#view) return;
    this.#expected = move;
    this.#note = "";
    this.#draw(move ? expecting(this.#view, move) : this.#view);
    this.hurry();
  }

  /**
   * Say something above the hand until the next move, and perhaps point at a move.
   * @param {string} note
   * @param {string} [move]
   */
  advise(note, move) {
    this.#note = note;
    if (move) this.#controls.suggested = move;
    this.#announce([note]);
    this.#draw(this.#drawn);
  }

  /** @param {number | undefined} seconds What is left of the turn, if it is timed. */
  set secondsLeft(seconds) {
    fill(this.#clock, seconds !== undefined && String(seconds));
    this.#clock.classList.toggle("urgent", seconds !== undefined && seconds <= 8);
  }

  focus() {
    this.#controls.focus();
  }

  /** @param {TableView} view */
  #draw(view) {
    const { animate, bottom, live, beat } = this.#showing;
    const redraw = () => {
      this.#drawn = view;
      const ours = bottom % 2;
      fill(this.#scores, teamScore(view, ours, true), teamScore(view, 1 - ours, false));
      fill(this.#trump, ...trumpSign(view));
      this.#trump.classList.toggle("made", Boolean(view.trump));
      for (const place of SIDES.keys()) this.#drawSeat(view, place);
      this.#drawMiddle(view);
      this.#controls.show(view, bottom, live && bottom === view.seat);
      this.#drawPrompt(view);
      this.#recall.hidden = !lastTrick(view);
      this.#board.classList.toggle("open", Boolean(view.hands));
      this.#board.classList.toggle("still", !animate);
    };
    if (animate && !stillness.matches)
      glide(this.#board, redraw, beat && beat < 0.6 ? 0.7 * GLIDE_MS : GLIDE_MS);
    else redraw();
    this.#emit("drawn", view);
  }

  /**
   * @param {TableView} view
   * @param {number} place Clockwise from the bottom.
   */
  #drawSeat(view, place) {
    const { bottom, live } = this.#showing;
    const seat = (bottom + place) % 4;
    const element = this.#seats[place];
    const tag = live ? "button" : "div";
    if (element.firstElementChild?.localName !== tag) {
      const onclick = () => this.#emit("seat", Number(element.dataset.anchor));
      element.replaceChildren(
        h(tag, { class: "plate", onclick }),
        h("div", { class: "holding" }),
        h("div", { class: "roles" }),
      );
    }
    const [name, cards, roles] = element.children;
    fill(name, ...plate(view, seat, bottom));
    fill(cards, ...(place ? holding(view, seat) : []));
    fill(roles, role(view, seat));
    if (seat === view.turn) element.append(this.#clock);
    else if (this.#clock.parentNode === element) this.#clock.remove();
    setAttribute(cards, "aria-hidden", !view.hands);
    setAttribute(name, "aria-current", seat === view.turn);
    element.dataset.anchor = String(seat);
    element.classList.toggle("out", Boolean(view.idle?.includes(seat)));
    element.classList.toggle("away", Boolean(view.seats?.[seat]?.away));
  }

  /** @param {TableView} view */
  #drawMiddle(view) {
    const { bottom } = this.#showing;
    const trick = currentTrick(view);
    const gathered = trick.winner !== undefined && this.#gathered === view.step;
    // The upcard leaves for the dealer's hand if it is taken, and otherwise turns over.
    const upcard = this.#middle.querySelector(".kitty > .piece");
    if (upcard && view.upcard_taken) upcard.setAttribute("data-to", String(view.dealer));
    if (!trick.cards.some(Boolean)) fill(this.#middle, ...bidding(view, bottom));
    else fill(this.#middle, ...(gathered ? [] : trickCards(view, trick, bottom)));
  }

  /** @param {TableView} view */
  #drawPrompt(view) {
    const { last_deal, phase, said, turn, seat, status, won } = view;
    const text = prompt(view);
    const task = this.#controls.hand.dataset.task ? "task" : "";
    const yours = turn === seat ? `yours ${task}` : "";
    const summary = phase === "over" && last_deal;
    // With no pause for it, the last deal's result stays up through the next deal's first bids.
    const unpaused =
      this.#showing.live && !view.beat && phase === "order" && !won && !said?.[seat ?? -1];
    const note = this.#note || (unpaused && last_deal && `Last deal: ${verdict(view, last_deal)}`);
    const skip = status === "playing" && this.#showing.live;
    fill(
      this.#prompt,
      note && h("p", { class: "note" }, note),
      text && !this.#note && h("p", { class: `waiting ${yours}` }, text),
      summary &&
        h(
          "div",
          { class: "verdict" },
          h("p", {}, h("b", {}, OUTCOMES[summary.outcome]), " ", verdict(view, summary)),
          skip &&
            h(
              "button",
              { class: "button", "aria-label": "Next deal", onclick: () => this.hurry() },
              icon("next"),
            ),
        ),
    );
  }

  #openLastTrick() {
    const view = this.#drawn;
    const trick = lastTrick(view);
    if (!trick) return;
    const earlier = !view.won?.length && view.last_deal;
    const close = h(
      "button",
      { class: "button quiet", "aria-label": "Close", onclick: () => this.#dialog.close() },
      icon("close"),
    );
    // The cards of an earlier deal are not marked by this deal's trump.
    const cards = trickCards(
      earlier ? { ...view, trump: undefined } : view,
      trick,
      this.#showing.bottom,
    );
    this.#dialog.replaceChildren(
      h("header", {}, h("h2", {}, "Last trick"), close),
      h("div", { class: "middle" }, ...cards),
      h("p", {}, `${who(view, trick.winner)} took it. `, earlier && verdict(view, earlier)),
    );
    this.#dialog.showModal();
  }

  /** @param {string[]} lines */
  #announce(lines) {
    this.#log.append(...lines.map((line) => h("p", {}, line)));
    while (this.#log.children.length > 40) this.#log.firstChild?.remove();
  }

  /**
   * @param {number} beats
   * @returns {Promise<void> | undefined}
   */
  #pause(beats) {
    if (!this.#showing.beat) return;
    return new Promise((resolve) => {
      this.#endPause = resolve;
      setTimeout(resolve, 1000 * beats * this.#showing.beat);
    });
  }

  /**
   * @param {string} type
   * @param {unknown} detail
   */
  #emit(type, detail) {
    this.dispatchEvent(new CustomEvent(type, { detail }));
  }
}

customElements.define("euchre-table", EuchreTable);
