// The table page. It shows each view in turn, at a pace that a person can follow.

/** @import { TableView } from "../messages" */
import { fill, find, h, icon, setAttribute } from "../dom.js";
import { preferences } from "../preferences.js";
import { attend } from "./attention.js";
import "./chat.js";
import { on, secondsUntil, send, view } from "./connection.js";
import { button, toast } from "./dialogs.js";
import { drawEnding } from "./ending.js";
import { EuchreTable } from "./euchre-table.js";
import "./menu.js";
import "./notices.js";
import { openSeat } from "./people.js";
import { drawRoom } from "./room.js";
import { tableName } from "./words.js";

/** With this many moves waiting, the cards stop gliding until the screen has caught up. */
const FAR_BEHIND = 6;

const table = find("euchre-table", document, EuchreTable);
const ending = find("#ending");
const room = find("#room");
const heading = find("#table-name");
const undo = button([icon("undo"), "Undo"], () => send({ type: "ask", what: "undo" }));
const hint = button([icon("hint"), "Hint"], () => send({ type: "hint" }));

/** @type {TableView[]} */
let waiting = [];
/** @type {TableView} */
let shown = {};
let showing = false;
/** The step that the last move sent was an answer to. */
let answered = -1;
/** @type {TableView | undefined} The end of the game that this page watched, whoever leaves since. */
let final;
let usingKeys = false;

on("view", ({ view, snapshot }) => {
  if (snapshot) {
    waiting = [];
    answered = -1;
    table.expect();
  }
  waiting.push(view);
  if (waiting.length > FAR_BEHIND) table.hurry();
  if (!showing) catchUp();
});

on("error", ({ code, message }) => {
  if (answered === shown.step) table.expect();
  answered = -1;
  if (code === "illegal_move" || code === "not_your_turn") table.advise(message);
  else toast(message);
});

on("hint", ({ step, move, reason }) => step === shown.step && table.advise(reason, move));

table.addEventListener("move", (event) => makeMove(/** @type {CustomEvent} */ (event).detail));
table.addEventListener("seat", (event) => openSeat(/** @type {CustomEvent} */ (event).detail));
table.addEventListener("drawn", (event) => {
  attend(/** @type {CustomEvent} */ (event).detail);
  // The focus may have been on a notice that is gone.
  if (usingKeys && document.activeElement === document.body) table.focus();
});
addEventListener("keydown", ({ key }) => {
  usingKeys ||= key === "Tab";
});
addEventListener("pointerdown", () => {
  usingKeys = false;
});
setInterval(drawClock, 250);

async function catchUp() {
  showing = true;
  try {
    for (let next = waiting.shift(); next; next = waiting.shift()) await show(next);
  } finally {
    showing = false;
  }
}

/** @param {TableView} next */
async function show(next) {
  const behind = (view.step ?? 0) - (next.step ?? 0);
  const watchedEnd = shown.status === "playing" && next.status === "finished";
  shown = behind ? { ...next, legal: [] } : next;
  const onTable = next.status === "playing" || watchedEnd;
  if (watchedEnd || next.practice) final = next;
  else if (onTable || final?.game_id !== next.game_id || final?.seat !== next.seat)
    final = undefined;

  heading.textContent = tableName(next);
  if (onTable) setScreen("table");
  const seated = next.status === "playing" && next.seat !== undefined;
  fill(table.tools, seated && !next.public ? undo : h("span"), seated && next.coach && hint);
  setAttribute(hint, "aria-disabled", !shown.legal?.length);

  if (onTable) {
    const animate = !document.hidden && behind < FAR_BEHIND;
    const beat = (next.beat ?? 0) / Math.max(1, behind);
    await table.show(shown, { animate, live: true, beat });
  }
  if (next.status !== "playing") showBreak();
  const { legal = [], hand = [] } = shown;
  const lastCard = hand.length === 1 && legal[0]?.startsWith("play");
  if (lastCard && preferences().playLastCard && !waiting.length) makeMove(legal[0]);
}

/** Between games: the score sheet of the one just watched, or else the waiting room. */
function showBreak() {
  attend(shown);
  if (!final) {
    drawRoom(shown);
    return setScreen("room");
  }
  drawEnding(final, shown, () => {
    final = undefined;
    showBreak();
  });
  setScreen("ending");
}

/** @param {"room" | "table" | "ending"} screen */
function setScreen(screen) {
  const page = find("#table-page");
  const before = page.dataset.screen;
  if (before === screen) return;
  const focused = document.activeElement;
  page.dataset.screen = screen;
  room.hidden = screen !== "room";
  table.hidden = screen === "room";
  table.inert = screen === "ending";
  ending.hidden = screen !== "ending";
  heading.classList.toggle("visually-hidden", screen !== "room");
  if (!before || focused?.closest("dialog")) return;
  ({ room: heading, table, ending: find("#ending-title") })[screen].focus();
}

/**
 * A move that is not legal is sent too, as the refusal says why.
 * @param {string} move
 */
function makeMove(move) {
  const { step = 0, legal } = shown;
  if (answered === step || step !== view.step) return;
  if (!send({ type: "move", step, move }) || !legal?.includes(move)) return;
  answered = step;
  table.expect(move);
}

function drawClock() {
  const { deadline, status, step } = view;
  const seconds = deadline && step === shown.step ? secondsUntil(deadline) : undefined;
  table.secondsLeft = status === "playing" ? seconds : undefined;
  const filling = status === "waiting" && seconds !== undefined;
  fill(find("#countdown"), filling && `Bots fill the empty seats in ${seconds} s`);
}
