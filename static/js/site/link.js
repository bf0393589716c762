// Redeeming a personal link. Its token is in the fragment, which no server or preview is sent.

import { api } from "../api.js";
import { find, h } from "../dom.js";
import { attempt, onSubmit } from "../forms.js";

const token = location.hash.slice(1);

attempt(find("[role=alert]"), async () => {
  const { name } = await api("POST", "/api/link/owner", { token });
  const button = find("#redeem button");
  button.append(h("span", {}, "Continue as ", h("bdi", {}, name)));
  button.hidden = false;
});

onSubmit("#redeem", async () => {
  await api("POST", "/api/link/sessions", { token });
  location.replace("/");
});
