// Chat. While its panel is shut, a new line is shown for a moment over the table.

import { playerId } from "../api.js";
import { find, h, setAttribute } from "../dom.js";
import { on, send } from "./connection.js";
import { asPlayer, dialog } from "./dialogs.js";
import { openPerson } from "./people.js";

const KEPT_LINES = 200;
const OVERHEARD_MS = 6000;

const panel = dialog("chat");
const opener = find("#open-chat");
const log = find("#chat-lines");
const form = find("form", panel);
const input = find("input", form, HTMLInputElement);
let unread = 0;
/** What was last typed and sent, to put back if it is refused. */
let unconfirmed = "";

opener.onclick = () => {
  if (panel.open) return panel.close();
  panel.show();
  opener.ariaExpanded = "true";
  log.scrollTop = log.scrollHeight;
  setUnread(0);
};
panel.addEventListener("close", () => setAttribute(opener, "aria-expanded", "false"));
panel.addEventListener("keydown", ({ key }) => key === "Escape" && panel.close());

for (const phrase of panel.querySelectorAll("#phrases button")) {
  phrase.addEventListener("click", () =>
    asPlayer("Say it", () => send({ type: "chat", text: phrase.textContent ?? "" })),
  );
}

form.onsubmit = (event) => {
  event.preventDefault();
  asPlayer("Say it", () => {
    if (!send({ type: "chat", text: input.value })) return;
    unconfirmed = input.value;
    input.value = "";
  });
};

on("error", () => {
  input.value ||= unconfirmed;
  unconfirmed = "";
});

on("view", ({ view }) => {
  form.hidden = Boolean(view.rated) && view.status === "playing";
  find("#phrases-only").hidden = !form.hidden;
});

on("chat", ({ lines, earlier }) => {
  for (const { id, player, name, text } of lines) {
    if (log.querySelector(`[data-line="${id}"]`)) continue;
    const speaker = h(
      "button",
      { onclick: () => openPerson({ id: player, name }) },
      h("bdi", {}, name),
    );
    log.append(
      h("p", { "data-line": id, "data-speaker": player }, speaker, " ", h("bdi", {}, text)),
    );
    if (player === playerId()) unconfirmed = "";
    else if (!earlier && !panel.open) overhear(name, text);
  }
  while (log.children.length > KEPT_LINES) log.firstChild?.remove();
  log.scrollTop = log.scrollHeight;
});

/**
 * @param {string} name
 * @param {string} text
 */
function overhear(name, text) {
  const line = h("p", {}, h("b", {}, h("bdi", {}, name)), " ", h("bdi", {}, text));
  find("#overheard").replaceChildren(line);
  setTimeout(() => line.remove(), OVERHEARD_MS);
  setUnread(unread + 1);
}

/** @param {number} lines */
function setUnread(lines) {
  unread = lines;
  setAttribute(opener, "data-unread", lines > 0 && Math.min(lines, 99));
  opener.ariaLabel = lines ? `Chat, ${lines} unread` : "Chat";
}
