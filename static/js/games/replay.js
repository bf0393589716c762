// Stepping through a past game on the table that it was played on.

/** @import { TableView } from "../messages" */
import { fill, find, icon, setAttribute } from "../dom.js";
import { mergePatch } from "../merge-patch.js";
import { EuchreTable } from "../table/euchre-table.js";

/**
 * @typedef {{seat: number, move: string, by: string, notes: string[]}} Made
 * @typedef {{deal: number, index: number, made: Made | null, view: TableView}} Frame
 */

const BEAT = 1.1; // Seconds.
const GLIDE_MS = 550; // What autoplay adds to the table's own pauses, to follow four open hands.

/** Sends "change" whenever the position or the point of view does. */
export class Replay extends EventTarget {
  /** @type {Frame[]} */
  frames;
  at = 0;
  /** @type {number | undefined} The seat whose view this is. With none, all hands are face up. */
  eyes;

  #table = find("euchre-table", document, EuchreTable);
  #slider = find("#slider", document, HTMLInputElement);
  #eyes = find("#eyes", document, HTMLSelectElement);
  #mine;
  /** @type {object | undefined} Stands for the run of autoplay that is under way. */
  #playing;
  #addressing = 0;

  /**
   * @param {{snapshot: TableView, frames: (Frame & {patch: object})[]}} replay
   * @param {number | undefined} mine The seat that the reader had in this game.
   */
  constructor({ snapshot, frames }, mine) {
    super();
    let view = snapshot;
    this.frames = frames.map((frame) => {
      view = mergePatch(view, frame.patch);
      return { ...frame, view };
    });
    this.#mine = mine;
    find("#back").onclick = () => this.go(this.at - 1);
    find("#forward").onclick = () => this.go(this.at + 1);
    find("#deal-back").onclick = () => this.#skip(-1);
    find("#deal-forward").onclick = () => this.#skip(1);
    find("#play").onclick = () => (this.#playing ? this.#setPlaying() : this.#autoplay());
    this.#slider.oninput = () => this.go(this.#slider.valueAsNumber);
    this.#eyes.onchange = () => {
      this.eyes = this.#eyes.value ? Number(this.#eyes.value) : undefined;
      this.go(this.at);
    };
    document.addEventListener("keydown", (event) => this.#key(event));
  }

  get frame() {
    return this.frames[this.at];
  }

  /** The seat that is drawn nearest. */
  get bottom() {
    return this.eyes ?? this.#mine ?? 0;
  }

  /** The fragment of this position's address. */
  get fragment() {
    const { deal, index } = this.frame;
    const seat = this.eyes === undefined ? "" : `&seat=${this.eyes}`;
    return `#deal=${deal + 1}&move=${index}${seat}`;
  }

  /** @param {number} at */
  go(at) {
    this.#setPlaying();
    this.#show(at);
  }

  /**
   * Go to the position that an address names, or as near to it as the game has.
   * @param {string} fragment
   */
  open(fragment) {
    const named = new URLSearchParams(fragment.slice(1));
    const deal = Number(named.get("deal")) - 1;
    const index = Number(named.get("move")) || 0;
    if (/^[0-3]$/.test(named.get("seat") ?? "")) this.eyes = Number(named.get("seat"));
    const upTo = (/** @type {Frame} */ f) => f.deal < deal || (f.deal === deal && f.index <= index);
    this.go(this.frames.filter(upTo).length - 1);
  }

  /** @param {number} at */
  #show(at, beat = 0) {
    const animate = at === this.at + 1;
    this.at = Math.min(Math.max(at, 0), this.frames.length - 1);
    const { view, deal, index } = this.frame;
    const { eyes, bottom } = this;
    document.body.classList.toggle("from-odd-seat", bottom % 2 === 1);
    this.#slider.valueAsNumber = this.at;
    this.#slider.ariaValueText = `Deal ${deal + 1}, move ${index}`;
    this.#eyes.value = String(eyes ?? "");
    for (const id of ["#back", "#deal-back"]) setAttribute(find(id), "aria-disabled", !this.at);
    for (const id of ["#forward", "#deal-forward"]) {
      setAttribute(find(id), "aria-disabled", this.#atEnd());
    }
    // Safari refuses to rewrite the address as often as a slider moves.
    clearTimeout(this.#addressing);
    if (this.at || location.hash.startsWith("#deal")) {
      this.#addressing = setTimeout(() => history.replaceState(null, "", this.fragment), 300);
    }
    const hands = view.hands?.map((hand, seat) => {
      const seen = eyes === undefined || (seat === eyes && view.phase !== "benny");
      return seen ? hand : hand.map(() => "back");
    });
    const seat = bottom === this.#mine ? bottom : undefined;
    const shown = this.#table.show({ ...view, hands, seat }, { animate, bottom, beat });
    this.dispatchEvent(new Event("change"));
    return shown;
  }

  /** @param {string} text Shown on the table until the next move. */
  remark(text) {
    this.#table.advise(text);
  }

  #atEnd() {
    return this.at === this.frames.length - 1;
  }

  /** @param {number} way To the start of the next deal, or back to the last start that was passed. */
  #skip(way) {
    let at = this.at + way;
    while (this.frames[at]?.index) at += way;
    this.go(at);
  }

  /** @param {object} [run] */
  #setPlaying(run) {
    this.#playing = run;
    const button = find("#play");
    button.ariaLabel = button.title = run ? "Pause" : "Play";
    fill(button, icon(run ? "pause" : "play"));
  }

  async #autoplay() {
    if (this.#atEnd()) this.go(0);
    this.#table.scrollIntoView({ block: "nearest" });
    const run = {};
    this.#setPlaying(run);
    while (this.#playing === run && !this.#atEnd()) {
      await this.#show(this.at + 1, BEAT);
      await new Promise((resolve) => setTimeout(resolve, GLIDE_MS));
    }
    if (this.#playing === run) this.#setPlaying();
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!way || event.altKey || event.ctrlKey || event.metaKey) return;
    if (event.target instanceof HTMLSelectElement) return;
    event.preventDefault();
    if (event.shiftKey) this.#skip(way);
    else this.go(this.at + way);
  }
}
