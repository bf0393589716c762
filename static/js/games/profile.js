// A player's profile.

import { find } from "../dom.js";
import { attempt } from "../forms.js";
import { localiseTimes, practise } from "./parts.js";

localiseTimes();
for (const button of document.querySelectorAll("button")) {
  const { retry, deal, index } = button.dataset;
  if (!retry) continue;
  const position = { deal: Number(deal), index: Number(index) };
  button.onclick = () => attempt(find("#retry-notice"), () => practise(retry, position));
}
