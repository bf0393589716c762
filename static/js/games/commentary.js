// Beside the replay: the move just made, what the file and the review say of it, and the deal's moves.

/** @import { Frame, Made, Replay } from "./replay.js" */
import { cardName, suitName, suitPicture } from "../cards.js";
import { fill, find, h, setAttribute } from "../dom.js";
import { capital, nameOf } from "../table/words.js";

/**
 * @typedef {{move: string, points: number, chance: number, hindsight: number | null}} Choice
 * @typedef {object} Verdict As in app/bots/review.py.
 * @property {number} deal
 * @property {number} index
 * @property {string} move
 * @property {boolean} graded
 * @property {Choice[]} choices
 * @property {string | null} better
 * @property {string} reason
 * @property {number} loss
 * @property {"inaccuracy" | "mistake" | "blunder" | null} grade
 * @property {string | null} hindsight_better
 */

const MARKS = { inaccuracy: "?!", mistake: "?", blunder: "??" };
/** @type {Record<string, [string, string]>} Each verb as a choice, and as something done. */
const VERBS = {
  pass: ["pass", "passed"],
  order: ["order up", "ordered it up"],
  call: ["call", "called"],
  defend: ["defend", "defended"],
  redeal: ["claim a redeal", "claimed a redeal"],
  under: ["swap", "swapped"],
  discard: ["discard", "discarded"],
  give: ["give", "gave"],
  play: ["play", "played"],
};
/** @type {Record<string, string>} */
const NOT_THEIR_OWN = {
  hint: "This followed a hint, so it is not graded.",
  stand_in: "A bot was standing in, so this is not graded.",
  timeout: "Time ran out and a bot moved, so this is not graded.",
};

/** @param {string} card */
function face(card) {
  if (card === "Xx") return "a card";
  const rank = { T: "10", B: "Joker" }[card[0]] ?? card[0];
  const suit = card !== "B" && suitPicture(card[1]);
  return h("span", { class: "face", role: "img", "aria-label": cardName(card) }, rank, suit);
}

/**
 * A move in words and small cards.
 * @param {string} move
 * @param {(words: [string, string]) => string} say Which words to use for the verb.
 */
function phrase(move, say) {
  const [verb, ...rest] = move.split(" ");
  if (verb === "under" && rest.includes("Xx")) return [say(VERBS[verb]), " three cards"];
  const parts = rest.map((word) =>
    word === "alone" ? word : verb === "call" ? suitName(word) : face(word),
  );
  return [say(VERBS[verb]), ...parts.flatMap((part) => [" ", part])];
}

/** @param {string} move */
function inWords(move) {
  const parts = phrase(move, ([now]) => now);
  return parts.map((part) => (typeof part === "string" ? part : `the ${part.ariaLabel}`)).join("");
}

/** @param {string} text */
function aside(text) {
  return h("p", { class: "muted small" }, text);
}

/** @param {number} points */
function signed(points, digits = 2) {
  const size = Math.abs(points).toFixed(digits);
  return Number(size) ? `${points < 0 ? "−" : "+"}${size}` : size;
}

/** @param {Verdict} verdict */
function choiceTable({ choices, move }) {
  const hindsight = choices.some((choice) => choice.hindsight !== null);
  const heading = (/** @type {string} */ text, kind = "number") =>
    h("th", { scope: "col", class: kind }, text);
  const rows = choices.map((choice) =>
    h(
      "tr",
      { class: choice.move === move && "chosen" },
      h("th", { scope: "row" }, ...phrase(choice.move, ([now]) => capital(now))),
      h("td", { class: "number" }, signed(choice.points)),
      h("td", { class: "number" }, `${(100 * choice.chance).toFixed(0)}%`),
      hindsight &&
        h(
          "td",
          { class: "number apart" },
          choice.hindsight !== null && signed(choice.hindsight, 0),
        ),
    ),
  );
  const last = hindsight && heading("Hindsight", "number apart");
  const head = h("tr", {}, heading("Choice", ""), heading("Points"), heading("To win"), last);
  return h("table", { class: "data choices" }, h("thead", {}, head), h("tbody", {}, ...rows));
}

/** @param {Verdict} verdict */
function judgement(verdict) {
  const { better, reason, loss, hindsight_better } = verdict;
  const advice = better && [
    h("b", {}, "Better: ", ...phrase(better, ([now]) => now)),
    `, by ${loss.toFixed(2)} points. `,
  ];
  return [
    h("p", {}, ...(advice || []), reason),
    choiceTable(verdict),
    hindsight_better && aside("Hindsight sees all hands, and sets no grade."),
  ];
}

export class Commentary {
  /** @type {Map<string, Verdict>} */
  #verdicts = new Map();
  #replay;
  #listed = "";

  /** @param {Replay} replay */
  constructor(replay) {
    this.#replay = replay;
    replay.addEventListener("change", () => this.#draw());
  }

  /** @param {Verdict[]} verdicts */
  set verdicts(verdicts) {
    this.#verdicts = new Map(verdicts.map((each) => [`${each.deal}/${each.index + 1}`, each]));
    this.#draw();
  }

  #draw() {
    const { frame, frames, at, eyes } = this.#replay;
    find("#where").textContent = `Deal ${frame.deal + 1} of ${(frames.at(-1)?.deal ?? 0) + 1}`;
    find("#retry span").textContent = `Try this ${frame.made ? "move" : "deal"} again`;
    fill(find("#comment"), ...this.#comment(frame));
    this.#remark(frame);
    const listing = [frame.deal, eyes, this.#verdicts.size].join();
    if (listing !== this.#listed) find("#moves").replaceChildren(...this.#moveRows(frame.deal));
    this.#listed = listing;
    for (const button of find("#moves").querySelectorAll("button")) {
      setAttribute(button, "aria-current", button.value === String(at));
    }
  }

  /** @param {Frame} frame On a phone the comment is out of sight, so the table gives the gist. */
  #remark({ deal, index, made, view }) {
    const { grade, better } = this.#verdicts.get(`${deal}/${index}`) ?? {};
    if (!made || !grade) return;
    const advice = better && this.#inSight(made) ? ` Better: ${inWords(better)}.` : "";
    this.#replay.remark(`${capital(grade)} by ${nameOf(view, made.seat)}.${advice}`);
  }

  /** @param {Made} made Whether the point of view shows what this move's maker held. */
  #inSight({ seat }) {
    return (this.#replay.eyes ?? seat) === seat;
  }

  /** @param {Made} made */
  #asSeen(made) {
    const hidden = !this.#inSight(made) && /^(discard|give|under)/.test(made.move);
    return hidden ? made.move.replace(/ \w+/g, " Xx") : made.move;
  }

  /** @param {Frame} frame */
  #comment({ deal, index, made, view }) {
    if (!made) {
      const dealer = h("b", {}, nameOf(view, view.dealer));
      return [h("p", { class: "made" }, dealer, " dealt, and turned up ", face(view.upcard ?? ""))];
    }
    const verdict = this.#verdicts.get(`${deal}/${index}`);
    const grade = verdict?.grade;
    const { frames, at } = this.#replay;
    const unknown = frames[at - 1].view.hands?.[made.seat].includes("Xx");
    const unjudged = unknown ? "The file leaves out part of this hand." : "There was no choice.";
    const best = verdict?.graded && verdict.choices[0].move === made.move;
    return [
      h(
        "p",
        { class: "made" },
        h("b", {}, nameOf(view, made.seat)),
        ...phrase(this.#asSeen(made), ([, past]) => ` ${past}`),
        " ",
        grade && h("span", { class: `badge ${grade}` }, capital(grade)),
        best && h("span", { class: "badge good" }, "Best"),
      ),
      NOT_THEIR_OWN[made.by] && aside(NOT_THEIR_OWN[made.by]),
      ...made.notes.map((note) => h("p", { class: "annotation" }, note)),
      !verdict &&
        this.#verdicts.size > 0 &&
        this.#inSight(made) &&
        aside(`Not graded. ${unjudged}`),
      ...(verdict && this.#inSight(made) ? judgement(verdict) : []),
    ];
  }

  /** @param {number} deal A row for the bidding, and one for each trick. */
  #moveRows(deal) {
    const rows = [h("div")];
    this.#replay.frames.forEach((frame, at) => {
      const { made, index, view } = frame;
      if (frame.deal !== deal || !made) return;
      const playing = made.move.startsWith("play");
      const trick = playing ? (this.#replay.frames[at - 1].view.won?.length ?? 0) + 1 : 0;
      rows[trick] ??= h("div", {}, h("span", { class: "muted small" }, String(trick)));
      const grade = this.#verdicts.get(`${deal}/${index}`)?.grade;
      const mark = grade ? MARKS[grade] : made.notes.length > 0 && "*";
      rows[trick].append(
        h(
          "button",
          {
            class: `side-${made.seat % 2} ${grade ?? ""}`,
            value: at,
            title: nameOf(view, made.seat),
            onclick: () => this.#replay.go(at),
          },
          ...phrase(this.#asSeen(made), ([now]) => (playing ? "" : capital(now))),
          mark && h("sup", { role: "img", "aria-label": grade ?? "annotated" }, mark),
        ),
      );
    });
    return rows;
  }
}
