// Forms and buttons that call the API, and say so in place when that fails.

import { find } from "../dom.js";

/**
 * Run an action, with its error shown in `notice`. A second tap while it runs does nothing.
 * @param {HTMLElement} notice
 * @param {() => Promise<unknown>} action
 */
export async function attempt(notice, action) {
  if (notice.dataset.busy) return;
  notice.dataset.busy = "yes";
  notice.textContent = "";
  try {
    await action();
  } catch (error) {
    notice.textContent = /** @type {Error} */ (error).message;
    notice.scrollIntoView({ block: "nearest" });
  } finally {
    delete notice.dataset.busy;
  }
}

/**
 * Handle a form, if the page has it. The fields include the button that was pressed.
 * @param {string} selector
 * @param {(fields: Record<string, string>) => Promise<unknown>} action
 */
export function onSubmit(selector, action) {
  const form = document.querySelector(selector);
  if (!(form instanceof HTMLFormElement)) return;
  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(form)));
    if (event.submitter instanceof HTMLButtonElement && event.submitter.name) {
      fields[event.submitter.name] = event.submitter.value || "yes";
    }
    attempt(find("[role=alert]", form), () => action(fields));
  };
}
