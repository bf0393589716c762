// The home page: ways into a game, my tables, and the live lobby.

import { api, ensureGuest, playerId } from "../api.js";
import { find } from "../dom.js";
import { attempt, onSubmit, write } from "../forms.js";
import { HouseRules } from "../house-rules.js";
import { mergePatch } from "../merge-patch.js";
import { preferences, remember } from "../preferences.js";
import { Socket } from "../socket.js";
import { showTables } from "./listings.js";

/** @import {Listing} from "../messages.js" */

const home = find(".home");
const settings = find("#settings", document, HTMLDialogElement);
const naming = find("#naming", document, HTMLDialogElement);
const houseRules = find("house-rules", settings, HouseRules);

/** Resolves to whether we have a name to show other people, asking for one if need be. */
async function named() {
  if (!home.dataset.named) {
    naming.showModal();
    await new Promise((closed) => naming.addEventListener("close", closed, { once: true }));
  }
  return Boolean(home.dataset.named);
}

/**
 * @param {string} path
 * @param {object} body
 */
async function goToTable(path, body) {
  location.assign(`/t/${(await api("POST", path, body)).code}`);
}

/** @param {object} extras */
function makeTable(extras) {
  const { preset, rules, pace } = preferences();
  return goToTable("/api/tables", { preset, rules, pace, ...extras });
}

/**
 * @param {string} selector
 * @param {() => Promise<unknown>} action
 */
function starter(selector, action) {
  find(selector).onclick = () => attempt(find("#trouble"), action);
}

function showChoices() {
  const { preset, rules, level, pace } = preferences();
  const title = Object.keys(rules).length ? "house" : preset;
  find("#choices").textContent = `${title} rules, ${level} bots, ${pace} pace`;
}

starter("#play-now", async () => {
  await ensureGuest();
  await makeTable({ bots: preferences().level });
});
starter("#play-with-friends", async () => (await named()) && makeTable({}));
starter("#open-public", async () => (await named()) && makeTable({ public: true }));

onSubmit("#quick-match", async ({ preset, wait, partner }) => {
  if (!(await named())) return;
  // Partners meet at a private table first, and its host then takes them both to quick match.
  if (partner) await makeTable({ preset, rules: {} });
  else await goToTable("/api/quickmatch", { preset, wait: Boolean(wait) });
});

onSubmit("#naming form", async ({ nickname: name }) => {
  await (playerId() ? api("PATCH", "/api/me", { name }) : ensureGuest(name));
  home.dataset.named = "yes";
  naming.close();
});

find("#change").onclick = () => {
  write(settings, preferences());
  houseRules.value = preferences();
  settings.showModal();
};

onSubmit("#settings form", async ({ level, pace }) => {
  await api("POST", "/api/rules", houseRules.value); // This throws, naming any clash.
  remember({ ...houseRules.value, level, pace });
  showChoices();
  settings.close();
});

for (const dialog of [settings, naming])
  find("[data-close]", dialog).onclick = () => dialog.close();
showChoices();

const mine = document.getElementById("mine");
if (mine) showTables(mine, JSON.parse(mine.dataset.tables ?? "[]"), playerId());
// The Back button can restore this page from before there was a table to list.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

/** @type {{order: string[], tables: Record<string, Listing>}} */
let lobby;
new Socket("/ws/lobby", {
  message(message) {
    if (message.type === "snapshot") {
      if (message.release !== document.body.dataset.release) return location.reload();
      lobby = message.view;
    } else if (message.type === "patch") lobby = mergePatch(lobby, message.patch);
    else return;
    const tables = lobby.order.map((code) => lobby.tables[code]);
    showTables(find("#lobby"), tables, playerId());
    find("#lobby").hidden = !tables.length;
    find("#no-tables").hidden = tables.length > 0;
  },
});
