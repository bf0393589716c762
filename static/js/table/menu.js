// The menu and the dialogs behind it: the invitation, display settings, and the host's forms.

/** @import { Configure, TableView } from "../messages" */
import { api } from "../api.js";
import { fill, find, h, icon } from "../dom.js";
import { copyLink, read, write } from "../forms.js";
import { HouseRules } from "../house-rules.js";
import { preferences, remember } from "../preferences.js";
import { isHost, on, send, view } from "./connection.js";
import { ask, attempt, choice, dialog, toast } from "./dialogs.js";
import { leave } from "./people.js";
import { watching } from "./scene.js";

const houseRules = find("house-rules", document, HouseRules);

on("view", ({ view, before, snapshot }) => {
  keepSeedHash(view, snapshot ? {} : before);
  for (const each of document.querySelectorAll("[data-host]"))
    each.toggleAttribute("hidden", !isHost());
  if (view.rules === before.rules) return;
  for (const list of document.querySelectorAll("[data-rules]")) {
    fill(
      list,
      ...(view.rules ?? []).flatMap(([name, sentence]) => [
        h("dt", {}, name),
        h("dd", {}, sentence),
      ]),
    );
  }
});

/**
 * The replay page checks the seed against the first hash that this browser was shown.
 * @param {TableView} view
 * @param {TableView} before Empty after a gap, in which a whole game may have come and gone.
 */
function keepSeedHash({ game_id, seed_hash }, before) {
  if (!game_id) return;
  const promised = game_id !== before.game_id && before.next_seed_hash;
  localStorage[`seed-hash:${game_id}`] ??= promised || seed_hash;
}

dialog("menu").addEventListener("opening", () => {
  const playing = view.status === "playing" && view.seat !== undefined && !view.practice;
  find("#seed-hash").textContent = view.next_seed_hash ?? view.seed_hash ?? "";
  fill(
    find("#menu-actions"),
    playing && choice([icon("flag"), "Concede"], concede),
    playing && !view.public && choice([icon("close"), "Call it off"], callOff),
    !watching(view) && !view.practice && choice([icon("leave"), "Leave my seat"], leave),
  );
});

function concede() {
  const text = "The other team wins. A partner who is not a bot must agree first.";
  ask({ title: "Concede the game?", text, yes: "Concede" }, () =>
    send({ type: "ask", what: "concede" }),
  );
}

function callOff() {
  const text =
    "Nobody wins, and the finished deals stay in your history. The others must agree first.";
  ask({ title: "Call the game off?", text, yes: "Call it off" }, () =>
    send({ type: "ask", what: "call_off" }),
  );
}

liveForm("display", preferences, remember);
liveForm(
  "settings",
  () => view,
  (change) => {
    if (typeof change.pace === "string") remember({ pace: change.pace });
    send({ type: "configure", ...change });
  },
);

/**
 * A dialog's form that opens with the present values, and applies each change as it is made.
 * @param {string} id
 * @param {() => Record<string, any>} present
 * @param {(change: Record<string, unknown>) => void} apply
 */
function liveForm(id, present, apply) {
  dialog(id).addEventListener("opening", () => write(dialog(id), present()));
  dialog(id).addEventListener("change", ({ target: input }) => {
    if (input instanceof HTMLInputElement && input.reportValidity())
      apply({ [input.name]: read(input) });
  });
}

dialog("rules").addEventListener("opening", () => {
  houseRules.value = {
    preset: view.preset ?? "standard",
    rules: { target: null, ...view.options },
  };
});

dialog("rules").addEventListener("submit", (event) => {
  event.preventDefault();
  attempt(async () => {
    const chosen = houseRules.value;
    await api("POST", "/api/rules", chosen); // It throws what clashes, while the form is still open.
    remember(chosen);
    if (send(/** @type {Configure} */ ({ type: "configure", ...chosen }))) dialog("rules").close();
  });
});

for (const invitation of document.querySelectorAll(".invitation")) {
  const input = find("input", invitation, HTMLInputElement);
  const share = find("[data-share]", invitation);
  share.hidden = !navigator.share;
  share.onclick = () => navigator.share({ url: input.value }).catch(() => {}); // It was cancelled.
  find("[data-copy]", invitation).onclick = () => toast(copyLink(input), "good");
}
