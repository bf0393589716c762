// Asking for a game's review, and getting about the game from it.

/** @import { Commentary } from "./commentary.js" */
/** @import { Replay } from "./replay.js" */
import { api } from "../api.js";
import { find } from "../dom.js";
import { attempt } from "../forms.js";
import { refresh } from "./parts.js";

const POLL_MS = 300;

/**
 * @param {string} game
 * @param {Replay} replay
 * @param {Commentary} commentary
 */
export function offerReview(game, replay, commentary) {
  const ask = () => api("GET", `/api/games/${game}/review`);

  async function compute() {
    const bar = find("#review progress", document, HTMLProgressElement);
    const status = find("#review [role=status]");
    const starter = find("#start-review");
    if (document.activeElement === starter) find("#review").focus({ preventScroll: true });
    bar.hidden = false;
    starter.hidden = true;
    try {
      for (let answer = await ask(); !answer.verdicts; answer = await ask()) {
        if (answer.progress) bar.value = answer.progress;
        status.textContent = answer.ahead ? `Waiting behind ${answer.ahead} more` : "Reviewing…";
        await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      }
    } catch (error) {
      bar.hidden = true;
      starter.hidden = false;
      status.textContent = "";
      throw error;
    }
    const watching = find("#review").contains(document.activeElement);
    await refresh("#review");
    if (watching) find("#review").focus({ preventScroll: true });
    find("#to-review span").textContent = "See the review";
    await show();
  }

  async function show() {
    const chart = find(".chance > svg", document, SVGSVGElement);
    const last = replay.frames.length - 1;
    const follow = () => {
      for (const end of ["x1", "x2"]) {
        find(".cursor", chart, SVGElement).setAttribute(end, `${(100 * replay.at) / (last || 1)}%`);
      }
    };
    replay.addEventListener("change", follow);
    follow();
    chart.onclick = ({ clientX, target }) => {
      const { left, width } = chart.getBoundingClientRect();
      const pin = /** @type {Element} */ (target).closest(".pin")?.getAttribute("data-at");
      replay.go(pin ? Number(pin) : Math.round((last * (clientX - left)) / width));
      find("#replay").scrollIntoView();
    };
    commentary.verdicts = (await ask()).verdicts;
  }

  const ready = () => "ready" in find("#review").dataset;
  const start = () => ready() || attempt(find("#review [role=alert]"), compute);
  if (ready()) return show();
  find("#start-review").onclick = find("#to-review").onclick = () => void start();
  return location.hash === "#review" && start();
}
