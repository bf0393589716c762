// The account page.

import { api, ensureGuest } from "../api.js";
import { fill, find } from "../dom.js";
import { copyLink, onSubmit } from "../forms.js";

/**
 * Show the page again as it now stands, with a word on what happened.
 * @param {string} message
 */
function done(message) {
  sessionStorage.done = message;
  history.scrollRestoration = "manual";
  location.reload();
}

find("#done").textContent = sessionStorage.done ?? "";
delete sessionStorage.done;

onSubmit("#rename", async (fields) => {
  await api("PATCH", "/api/me", fields);
  done("Your name is changed.");
});

onSubmit("#register", async (fields) => {
  await ensureGuest();
  await api("POST", "/api/me/account", fields);
  done("Your account is ready.");
});

onSubmit("#sign-in", async (fields) => {
  await api("POST", "/api/sessions", fields);
  done("You are signed in.");
});

onSubmit("#link", async ({ revoke }) => {
  if (revoke) {
    await api("DELETE", "/api/me/link");
    return done("Your personal link no longer works.");
  }
  const { url, qr } = await api("POST", "/api/me/link");
  const picture = new DOMParser().parseFromString(qr, "image/svg+xml").documentElement;
  find(".personal-link .qr").replaceChildren(picture);
  find(".personal-link").hidden = find("[name=revoke]").hidden = false;
  const box = find(".personal-link input", document, HTMLInputElement);
  box.value = url;
  find("#make-link").textContent = "Make a new link";
  find("#copy-link").onclick = () => fill(find("#copied"), copyLink(box));
  fill(find("#copied"));
  box.select();
});

onSubmit("#relations", async ({ player }) => {
  await api("DELETE", `/api/players/${player}/relation`);
  done("You will hear from them again, and may be matched with them.");
});

onSubmit("#password", async (fields) => {
  await api("PUT", "/api/me/password", fields);
  done("Your password is changed.");
});

onSubmit("#sign-out", async ({ everywhere }) => {
  await api("DELETE", everywhere ? "/api/sessions" : "/api/sessions/current");
  done("You are signed out.");
});

onSubmit("#delete", async (fields) => {
  await api("POST", "/api/me/deletion", fields);
  done("Your data is deleted.");
});
