// The strip above the table: the connection, questions to answer, and who is missing.

/** @import { RequestView } from "../messages" */
/** @import { Child } from "../dom.js" */
import { api, playerId } from "../api.js";
import { fill, find, h } from "../dom.js";
import { link, on, refusal, send, view } from "./connection.js";
import { attempt, button } from "./dialogs.js";
import { claim, sit } from "./people.js";
import { SEATS } from "./scene.js";
import { nameOf } from "./words.js";

let requeued = false;

on("link", draw);
on("view", ({ view, before, snapshot }) => {
  draw();
  if (view.follow && view.follow !== before.follow && !snapshot)
    location.assign(`/t/${view.follow}`);
  if (view.requeue && !requeued) attempt(seekAgain);
});

async function seekAgain() {
  requeued = true;
  const { code } = await api("POST", "/api/quickmatch", { preset: view.preset, wait: true });
  location.replace(`/t/${code}`);
}

/** There is room for one notice, so it is the one that matters most. */
function draw() {
  fill(find("#notices"), trouble() ?? (view.request && question(view.request)) ?? seating());
}

function trouble() {
  if (link === "refused")
    return notice("bad", refusal || "This table is closed to you.", linkTo("/", "Go home"));
  if (link === "dropped") return notice("warn", "The connection dropped. Reconnecting…");
  if (view.paused)
    return notice("warn", "The server can't save moves just now. Play resumes by itself.");
}

/** @param {RequestView} request */
function question({ what, name, player, seat, waiting_for }) {
  const answer = (/** @type {boolean} */ agree) => () => send({ type: "answer", agree });
  const asks = {
    undo: `${name} asks to take back a move.`,
    concede: `${name} wants to concede the game.`,
    call_off: `${name} asks to call the game off.`,
    claim: `${name} says they are ${nameOf(view, seat)}, and asks for that seat.`,
  }[what];
  if (waiting_for.includes(view.seat ?? -1)) {
    return notice(
      "warn",
      asks,
      button("Agree", answer(true), "small primary"),
      button("Refuse", answer(false), "small"),
    );
  }
  const waiting = `Waiting for ${waiting_for.map((other) => nameOf(view, other)).join(", ")} to agree.`;
  if (player === playerId()) return notice("", waiting, button("Withdraw", answer(false), "small"));
  return notice("", `${asks} ${waiting}`);
}

function seating() {
  const { seats = [], seat, next_seat, follow, turn } = view;
  if (follow)
    return notice(
      "good",
      "You and your partner have seats at a quick match.",
      linkTo(`/t/${follow}`, "Go there"),
    );
  if (view.status !== "playing") return null;
  if (next_seat !== undefined)
    return notice("good", `You take over from ${nameOf(view, next_seat)} at the next deal.`);
  if (seat === undefined) {
    const open =
      view.practice || view.rated
        ? []
        : SEATS.filter((each) => seats[each]?.bot && !seats[each].next);
    const held = SEATS.filter((each) => seats[each]?.away && !view.public);
    return notice(
      "",
      "You are watching.",
      ...open.map((each) =>
        button(`Play for ${nameOf(view, each)}`, () => sit(each), "small primary"),
      ),
      ...held.map((each) => button(`I am ${nameOf(view, each)}`, () => claim(each), "small")),
    );
  }
  if (turn === undefined || view.public || !seats[turn]?.away || seats[turn].stand_in) return null;
  const standIn = button(
    "Ask a bot to stand in",
    () => send({ type: "stand_in", seat: turn }),
    "small",
  );
  standIn.dataset.seat = String(turn); // Two absent players may have one name.
  return notice("warn", `${nameOf(view, turn)} is away. Their seat is held.`, standIn);
}

/**
 * @param {string} tone
 * @param {string} text
 * @param {Child[]} actions
 */
function notice(tone, text, ...actions) {
  return h("div", { class: `notice row ${tone}` }, h("p", {}, text), ...actions);
}

/**
 * @param {string} href
 * @param {string} label
 */
function linkTo(href, label) {
  return h("a", { class: "button small", href }, label);
}
