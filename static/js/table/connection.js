// This page's one socket, and the newest view that it has brought.

/** @import { Advice, Chat, Error as Refusal, Patch, Pong, Snapshot, TableView } from "../messages" */
/** @import * as Sent from "../messages" */
import { find } from "../dom.js";
import { mergePatch } from "../merge-patch.js";
import { Socket } from "../socket.js";

/**
 * @typedef {Sent.MakeMove | Sent.Sit | Sent.Leave | Sent.AddBot | Sent.Remove | Sent.Swap
 *   | Sent.Configure | Sent.Start | Sent.StandIn | Sent.Ask | Sent.Answer | Sent.AskHint | Sent.Say
 * } Command
 * @typedef {{view: TableView, before: TableView, snapshot: boolean}} Change
 * @typedef {{view: Change, error: Refusal, chat: Chat, hint: Advice, link: undefined}} Events
 */

export const code = find("#table-page").dataset.code ?? "";

/** @type {TableView} */
export let view = {};
/** @type {"connecting" | "open" | "dropped" | "refused"} */
export let link = "connecting";
/** Why the server refused the connection. */
export let refusal = "";

const events = new EventTarget();
let clockSkew = 0;

const socket = new Socket(`/ws/tables/${code}`, {
  message: receive,
  dropped: () => setLink("dropped"),
  refused(reason) {
    refusal = reason;
    setLink("refused");
  },
});

/**
 * @template {keyof Events} Type
 * @param {Type} type
 * @param {(detail: Events[Type]) => unknown} listener
 * @param {AddEventListenerOptions} [options]
 */
export function on(type, listener, options) {
  events.addEventListener(
    type,
    (event) => listener(/** @type {CustomEvent} */ (event).detail),
    options,
  );
}

/**
 * With no connection, this is refused on the spot, in the way that the server refuses things.
 * @param {Command} command
 */
export function send(command) {
  if (socket.send(command)) return true;
  emit("error", { type: "error", code: "offline", message: "You are not connected just now." });
  return false;
}

/** Connect again, as whoever the cookie now names. */
export function reconnect() {
  socket.connect();
  return new Promise((resolve) => on("view", resolve, { once: true }));
}

/** @param {number} deadline On the server's clock. */
export function secondsUntil(deadline) {
  return Math.max(0, Math.ceil(deadline - clockSkew - Date.now() / 1000));
}

export function isHost() {
  return view.seat !== undefined && view.seat === view.host && !view.quick && !view.practice;
}

/** @param {Snapshot | Patch | Refusal | Chat | Advice | Pong} message */
function receive(message) {
  const before = view;
  if (message.type === "snapshot") {
    reloadFor(message.release);
    clockSkew = message.now - Date.now() / 1000;
    view = message.view;
    setLink("open");
    emit("view", { view, before, snapshot: true });
  } else if (message.type === "patch") {
    view = mergePatch(view, message.patch);
    emit("view", { view, before, snapshot: false });
  } else {
    emit(message.type, message);
  }
}

/** @param {string} release */
function reloadFor(release) {
  // Once for each release, or two processes in mid-upgrade could keep a page reloading.
  if (release === document.body.dataset.release || release === sessionStorage.reloadedFor) return;
  sessionStorage.reloadedFor = release;
  location.reload();
}

/** @param {typeof link} state */
function setLink(state) {
  link = state;
  emit("link");
}

/**
 * @param {string} type
 * @param {unknown} [detail]
 */
function emit(type, detail) {
  events.dispatchEvent(new CustomEvent(type, { detail }));
}
