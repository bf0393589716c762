// A past game's page.

import { api } from "../api.js";
import { find } from "../dom.js";
import { attempt } from "../forms.js";
import { Commentary } from "./commentary.js";
import { localiseTimes, practise } from "./parts.js";
import { checkPromise } from "./promise.js";
import { Replay } from "./replay.js";
import { offerReview } from "./review.js";

const { game = "", seat } = find(".game").dataset;
const notice = find("#replay-notice");

async function start() {
  const mine = seat ? Number(seat) : undefined;
  const replay = new Replay(await api("GET", `/api/games/${game}/replay`), mine);
  const commentary = new Commentary(replay);
  replay.addEventListener("change", () => notice.replaceChildren());

  /** @param {string} fragment */
  function visit(fragment) {
    // Drawing the replay has moved the review down from where the browser found it.
    if (fragment === "#review") find("#review").scrollIntoView();
    if (!fragment.startsWith("#deal=")) return;
    replay.open(fragment);
    find("#replay").scrollIntoView();
  }
  replay.go(0);
  visit(location.hash);
  addEventListener("hashchange", () => visit(location.hash));
  document.addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a[href^='#deal=']");
    if (!(link instanceof HTMLAnchorElement) || event.ctrlKey || event.metaKey) return;
    event.preventDefault();
    visit(link.hash);
    find("#forward").focus({ preventScroll: true });
    // A count of mistakes leads to each of them in turn.
    const each = link.dataset.each?.trim().split(" ");
    if (each) link.setAttribute("href", each[(each.indexOf(link.hash) + 1) % each.length]);
  });

  find("#retry").onclick = () => {
    const { deal, index, made } = replay.frame;
    const position = made ? { deal, index: index - 1 } : { deal, index, seat: replay.bottom };
    attempt(notice, () => practise(game, position));
  };
  find("#copy-link").onclick = async () => {
    const link = new URL(replay.fragment, location.href).href;
    notice.textContent = `The link to this position is ${link}`;
    await navigator.clipboard?.writeText(link).then(
      () => notice.replaceChildren("The link to this position is copied."),
      () => {}, // The link is on show, to be copied by hand.
    );
  };
  await offerReview(game, replay, commentary);
}

localiseTimes();
start().catch((error) => notice.replaceChildren(error.message));
checkPromise(game);
document.querySelector("#delete")?.addEventListener("click", () => {
  if (!confirm("Delete this imported game, and its review?")) return;
  attempt(find("#delete-notice"), async () => {
    await api("DELETE", `/api/games/${game}`);
    location.assign("/games");
  });
});
