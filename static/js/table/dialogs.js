// Opening dialogs, asking a question, and saying what went wrong.

/** @import { Child } from "../dom.js" */
import { ensureGuest, playerId } from "../api.js";
import { find, h } from "../dom.js";
import { reconnect } from "./connection.js";

const TOAST_MS = 7000;

/** @param {string} id */
export function dialog(id) {
  return find(`#${id}`, document, HTMLDialogElement);
}

/** @param {string} id */
export function open(id) {
  closeDialogs();
  dialog(id).dispatchEvent(new Event("opening"));
  dialog(id).showModal();
}

export function closeDialogs() {
  for (const each of document.querySelectorAll("dialog")) if (each.id !== "chat") each.close();
}

/**
 * @param {string} text
 * @param {"good" | "bad"} [tone]
 */
export function toast(text, tone = "bad") {
  document.querySelector(".toast")?.remove();
  const element = h("p", { class: `toast notice ${tone}`, role: "alert" }, text);
  // Anything outside a modal dialog is hidden behind it.
  (document.querySelector("dialog[open]:not(#chat)") ?? find("main")).append(element);
  setTimeout(() => element.remove(), TOAST_MS);
}

/** @param {() => unknown} action Whatever it throws is shown. */
export async function attempt(action) {
  try {
    await action();
  } catch (error) {
    toast(/** @type {Error} */ (error).message);
  }
}

/**
 * @param {Child | Child[]} label
 * @param {() => unknown} action
 * @param {string} [kind]
 */
export function button(label, action, kind = "") {
  return h(
    "button",
    { class: `button ${kind}`, onclick: () => attempt(action) },
    ...[label].flat(),
  );
}

/**
 * A button that closes its dialog, and then acts.
 * @type {typeof button}
 */
export const choice = (label, action, kind) => {
  const act = () => {
    closeDialogs();
    return action();
  };
  return button(label, act, kind);
};

/**
 * Ask before acting. If the action throws, the dialog stays open with what was typed.
 * @param {{title: string, text: string, yes: string, field?: string, value?: string}} question
 * @param {(typed: string) => unknown} action
 */
export function ask({ title, text, yes, field, value = "" }, action) {
  const element = dialog("question");
  const input = find("input", element, HTMLInputElement);
  find("h2", element).textContent = title;
  find("#question-text").textContent = text;
  find("[type=submit]", element).textContent = yes;
  find("label", element).hidden = !field;
  find("label span", element).textContent = field ?? "";
  input.value = value;
  let busy = false;
  find("form", element).onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    busy = true;
    await attempt(async () => {
      await action(input.value);
      element.close();
    });
    busy = false;
  };
  open("question");
  if (field) input.focus();
}

/**
 * Do something that only a player can. A visitor is asked for a name first.
 * @param {string} yes The words on the button that goes ahead.
 * @param {() => unknown} action
 */
export function asPlayer(yes, action) {
  if (playerId()) return action();
  const text = "That is all we need. There is no sign-up.";
  ask({ title: "What should we call you?", text, field: "Your name", yes }, async (name) => {
    await ensureGuest(name);
    await reconnect();
    action();
  });
}

document.addEventListener("click", ({ target }) => {
  if (!(target instanceof Element)) return;
  const id = target.closest("[data-open]")?.getAttribute("data-open");
  if (id) open(id);
  target.closest("[data-close]")?.closest("dialog")?.close();
});
