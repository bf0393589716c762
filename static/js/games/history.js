// My games: the filters, and importing files.

import { api, ensureGuest } from "../api.js";
import { fill, find, h } from "../dom.js";
import { localiseTimes, refresh } from "./parts.js";

const picker = find("#files", document, HTMLInputElement);
const report = find("#imported");

/**
 * @param {File} file
 * @returns {Promise<{id: string, warnings: string[]}[]>}
 */
async function send(file) {
  if (file.size > Number(picker.dataset.limit)) throw new Error("A file can be up to 2 MB.");
  await ensureGuest();
  return (await api("POST", "/api/games/import", file)).games;
}

/** @param {File[]} files */
async function importAll(files) {
  const lines = [];
  for (const file of files) {
    const name = h("b", {}, `${file.name}: `);
    fill(report, ...lines, h("p", { class: "notice" }, `Reading ${file.name}…`));
    try {
      const games = await send(file);
      if (files.length === 1 && games.length === 1) return location.assign(`/games/${games[0].id}`);
      const warnings = games.flatMap((game) => game.warnings);
      const done = `${games.length} ${games.length === 1 ? "game" : "games"} imported. `;
      const kind = `notice ${warnings.length ? "warn" : "good"}`;
      lines.push(h("p", { class: kind }, name, done, warnings.slice(0, 3).join(" ")));
    } catch (error) {
      lines.push(h("p", { class: "notice bad" }, name, /** @type {Error} */ (error).message));
    }
  }
  fill(report, ...lines);
  await refresh("#history");
}

localiseTimes();
find("#import").onclick = () => picker.click();
picker.onchange = () => {
  importAll([...(picker.files ?? [])]);
  picker.value = ""; // So that a file can be mended and chosen again.
};
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  event.preventDefault();
  importAll([...(event.dataTransfer?.files ?? [])]);
});
// The days of a filter are the reader's own.
document.addEventListener("formdata", (event) => {
  const { formData } = /** @type {FormDataEvent} */ (event);
  for (const [name, value] of [...formData]) if (!value) formData.delete(name);
  const day = formData.get("since") ?? formData.get("until");
  if (day) formData.set("utc_offset", String(-new Date(`${day}T00:00`).getTimezoneOffset()));
});
