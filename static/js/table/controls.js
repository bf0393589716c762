// The hand at the bottom and the bids above it: every control that makes a move.

/** @import { TableView } from "../messages" */
import { suitName, suitPicture } from "../cards.js";
import { fill, h, setAttribute } from "../dom.js";
import { preferences } from "../preferences.js";
import { dealt } from "./board.js";
import { cardsOf, partnerOf } from "./scene.js";
import { bidLabel, nameOf } from "./words.js";

/** A finger that lands this soon after the controls change was aimed at the old ones. */
const SETTLE_MS = 350;

export class Controls {
  hand = h("div", { class: "hand", role: "group", tabindex: -1 });
  bids = h("div", { class: "bids", role: "group", "aria-label": "Your bid" });
  /** The move that the coach suggests. */
  suggested = "";

  /** @type {TableView} */
  #view = {};
  #bottom = 0;
  /** @type {string[]} */
  #legal = [];
  /** @type {Map<string, HTMLElement>} */
  #cards = new Map();
  /** @type {string[]} One card raised by a first tap, or those chosen to go under. */
  #lifted = [];
  /** A choice that takes a second step: a lone bid to confirm, or "under". */
  #asking = "";
  #changedAt = 0;
  /** @type {{at: number, touch: boolean} | undefined} A screen reader clicks with no press. */
  #press;
  #choose;

  /** @param {(move: string) => void} choose */
  constructor(choose) {
    this.#choose = choose;
    for (const group of [this.hand, this.bids]) {
      group.addEventListener("pointerdown", ({ timeStamp, pointerType }) => {
        this.#press = { at: timeStamp, touch: pointerType !== "mouse" };
      });
      group.addEventListener("keydown", (event) => this.#key(event));
    }
  }

  /**
   * @param {TableView} view
   * @param {number} bottom
   * @param {boolean} live Whether the bottom seat is the viewer's to play.
   */
  show(view, bottom, live) {
    const legal = live ? (view.legal ?? []) : [];
    if (view.deal !== this.#view.deal || this.#asking === "under") {
      if (view.step !== this.#view.step) this.#lifted = [];
    }
    if (String(legal) !== String(this.#legal)) {
      this.#changedAt = performance.now();
      this.#asking = this.suggested = "";
    }
    this.#view = live ? view : { ...view, legal: undefined };
    this.#bottom = bottom;
    this.#legal = legal;
    this.draw();
  }

  draw() {
    const focused = document.activeElement;
    const ours = this.hand.contains(focused) || this.bids.contains(focused);
    this.#drawHand();
    fill(this.bids, ...this.#bidButtons());
    this.bids.hidden = !this.bids.firstChild;
    if (!ours || !(focused instanceof HTMLElement)) return;
    if (!focused.isConnected || (focused === this.hand && this.#legal.length)) this.focus();
    else if (document.activeElement !== focused) focused.focus({ preventScroll: true });
  }

  /** Go to the first move on offer. With none, wait on the hand until there is one. */
  focus() {
    const first =
      this.bids.querySelector("button") ?? this.hand.querySelector("button:not([aria-disabled])");
    (first instanceof HTMLElement ? first : this.hand).focus({ preventScroll: true });
  }

  #drawHand() {
    const view = this.#view;
    const faces = cardsOf(view, this.#bottom);
    const verb = this.#legal
      .map((move) => move.split(" ")[0])
      .find((v) => v === "discard" || v === "give");
    const task = this.#asking === "under" ? "under" : verb;
    this.#lifted = this.#lifted.filter((face) => faces.includes(face));
    const cards = new Map();
    faces.forEach((face, index) => {
      const known = face !== "back" && face !== "Xx";
      const key = known ? face : `${this.#bottom}.${index}`;
      const pressable = known && view.legal !== undefined;
      const id = `${key} ${pressable}`;
      const card =
        this.#cards.get(id) ??
        (pressable
          ? h("button", {
              class: "held",
              onclick: this.#deliberate((touch) => this.#tap(face, touch)),
            })
          : h("span", { class: "held" }));
      cards.set(id, card);
      card.style.setProperty("--fan", String(index - (faces.length - 1) / 2));
      const from = view.trump ? "middle" : view.dealer;
      const to =
        view.phase === "give"
          ? partnerOf(this.#bottom)
          : view.phase !== "over"
            ? "middle"
            : undefined;
      const label =
        task &&
        this.#usable(face, task) &&
        { discard: "Discard", give: "Give", under: "Swap" }[task];
      fill(
        card,
        label && h("span", { class: "task" }, label),
        dealt(view, face, { key, from, to }),
      );
      if (pressable) this.#offer(card, face, task ?? "play");
    });
    for (const [id, card] of this.#cards) if (!cards.has(id)) card.remove();
    [...cards.values()].forEach((card, index) => {
      if (this.hand.children[index] !== card)
        this.hand.insertBefore(card, this.hand.children[index] ?? null);
    });
    this.#cards = cards;
    const owner = this.#bottom === view.seat ? "Your" : `${nameOf(view, this.#bottom)}'s`;
    setAttribute(this.hand, "aria-label", `${owner} hand`);
    setAttribute(this.hand, "data-task", task);
    this.hand.classList.toggle("out", Boolean(view.idle?.includes(this.#bottom)) && !task);
  }

  /**
   * @param {HTMLElement} card
   * @param {string} face
   * @param {string} verb
   */
  #offer(card, face, verb) {
    const usable = this.#usable(face, verb);
    const choosingCard = this.#legal.some((move) => move.startsWith(`${verb} `));
    const lifted = this.#lifted.includes(face);
    setAttribute(card, "data-move", verb !== "under" && `${verb} ${face}`);
    setAttribute(card, "aria-disabled", !usable);
    setAttribute(card, "aria-pressed", verb === "under" ? String(lifted) : lifted);
    card.classList.toggle("dimmed", choosingCard && !usable);
    card.classList.toggle("suggested", this.suggested.split(" ").includes(face));
  }

  /**
   * @param {string} face
   * @param {string} verb
   */
  #usable(face, verb) {
    return this.#legal.some((move) => move.startsWith(verb) && move.split(" ").includes(face));
  }

  /**
   * @param {string} face
   * @param {boolean} touch
   */
  #tap(face, touch) {
    const verb = this.hand.dataset.task ?? "play";
    const usable = this.#usable(face, verb);
    const lifted = this.#lifted.includes(face);
    if (verb === "under") {
      const others = this.#lifted.filter((other) => other !== face);
      if (usable) this.#lifted = lifted ? others : [...others.slice(-2), face];
    } else if (touch && preferences().twoTaps && (usable ? !lifted : !this.#legal.length)) {
      this.#lifted = lifted ? [] : [face];
    } else {
      this.#lifted = [];
      this.#choose(`${verb} ${face}`);
    }
    this.draw();
  }

  #bidButtons() {
    if (this.#asking) return this.#asking === "under" ? this.#goingUnder() : this.#goingAlone();
    const offered = (/** @type {RegExp} */ pattern) =>
      this.#legal.filter((move) => pattern.test(move));
    const calls = new Set(
      offered(/^(order|call|defend)/).map((move) => move.replace(" alone", "")),
    );
    const columns = [...calls].map((call) => {
      const suit = call.startsWith("call")
        ? call.at(-1)
        : this.#view.trump
          ? ""
          : this.#view.upcard?.[1];
      const picture = suit ? suitPicture(suit) : null;

      const alone = `${call} alone`;
      if (!this.#legal.includes(call)) {
        return [this.#bid(alone, "call", picture, bidLabel(this.#view, alone))];
      }
      const lone = this.#legal.includes(alone) && this.#bid(alone, "minor", "Alone…");
      if (lone) lone.setAttribute("aria-label", `Alone in ${suitName(suit ?? "n")}`);
      return [this.#bid(call, "call", picture, bidLabel(this.#view, call)), lone];
    });
    const swaps = offered(/^under/);
    const passes = [
      ...offered(/^pass/).map((move) => this.#bid(move, "", bidLabel(this.#view, move))),
      ...offered(/^redeal/).map((move) => this.#bid(move, "minor", bidLabel(this.#view, move))),
      swaps.length > 0 &&
        this.#button(
          { class: `minor ${this.#hinted("under")}` },
          () => this.#ask("under"),
          "Go under…",
        ),
    ].filter(Boolean);
    this.bids.dataset.calls = String(calls.size);
    return [
      passes.length > 0 && h("div", { class: "passes" }, ...passes),
      ...columns.map((buttons) => h("div", {}, ...buttons)),
    ];
  }

  #goingAlone() {
    const move = this.#asking;
    const [verb, called] = move.split(" ");
    const suit = verb === "call" ? called : (this.#view.upcard?.[1] ?? "n");
    const question = verb === "defend" ? "Defend alone?" : `Go alone in ${suitName(suit)}?`;
    return this.#secondStep(
      `${question} Your partner will sit out.`,
      move,
      `Yes, ${verb === "defend" ? verb : "go"} alone`,
    );
  }

  #goingUnder() {
    const chosen = (/** @type {string} */ move) =>
      this.#lifted.filter((face) => move.includes(face)).length === 3;
    const move = this.#legal.find((each) => each.startsWith("under") && chosen(each));
    return this.#secondStep("Choose three cards to swap for the kitty.", move, "Go under");
  }

  /**
   * @param {string} question
   * @param {string | undefined} move
   * @param {string} label
   */
  #secondStep(question, move, label) {
    this.bids.dataset.calls = "ask";
    const described = { "aria-describedby": "bid-question" };
    const yes = { ...described, class: "call", "data-move": move, "aria-disabled": !move };
    return [
      h("p", { id: "bid-question" }, question),
      this.#button(described, () => this.#ask(""), "Back"),
      this.#button(yes, () => move && this.#choose(move), label),
    ];
  }

  /** @param {string} asking */
  #ask(asking) {
    const swaps = this.#legal.filter((move) => move.startsWith("under"));
    this.#lifted = asking === "under" && swaps.length === 1 ? swaps[0].split(" ").slice(1) : [];
    this.#asking = asking;
    this.#changedAt = performance.now();
    this.draw();
  }

  /**
   * @param {string} move
   * @param {string} kind
   * @param {import("../dom.js").Child[]} label
   */
  #bid(move, kind, ...label) {
    const act = () => (move.endsWith("alone") ? this.#ask(move) : this.#choose(move));
    const hinted = this.suggested === move ? "suggested" : "";
    return this.#button({ class: `${kind} ${hinted}`, "data-move": move }, act, ...label);
  }

  /** @param {string} verb */
  #hinted(verb) {
    return this.suggested.startsWith(verb) ? "suggested" : "";
  }

  /**
   * @param {Record<string, string | boolean | undefined>} attributes
   * @param {() => unknown} act
   * @param {import("../dom.js").Child[]} label
   */
  #button(attributes, act, ...label) {
    return h("button", { ...attributes, onclick: this.#deliberate(act) }, ...label);
  }

  /**
   * A click listener that ignores the second half of a double click, and a press that was aimed
   * at what was there before. A lone mouse click always counts, and so does a key.
   * @param {(touch: boolean) => unknown} act
   */
  #deliberate(act) {
    return (/** @type {MouseEvent} */ { detail }) => {
      const { at = Infinity, touch = false } = this.#press ?? {};
      this.#press = undefined;
      const early = at - this.#changedAt < (touch ? SETTLE_MS : 0);
      if (detail === 0) act(false);
      else if (!early && (touch || detail === 1)) act(touch);
    };
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    if (event.repeat && event.key === "Enter") event.preventDefault();
    if (event.key === "Escape") this.#ask("");
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const buttons = [
      ...this.bids.querySelectorAll("button"),
      ...this.hand.querySelectorAll("button"),
    ];
    const index = buttons.indexOf(/** @type {HTMLButtonElement} */ (event.target));
    buttons.at((index + step) % buttons.length)?.focus();
  }
}
