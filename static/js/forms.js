// Reading and filling in forms, and saying so in place when their action fails.

import { find } from "./dom.js";

/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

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

/**
 * A control's value, typed as the API takes it. A <select> holds its values as JSON.
 * @param {Control} control
 */
export function read(control) {
  if (control instanceof HTMLSelectElement) return JSON.parse(control.value);
  if (control.type === "checkbox") return control.checked;
  if (control.type === "number") return control.value ? control.valueAsNumber : null;
  return control.value;
}

/**
 * Set every control under `root` to the value of its name.
 * @param {Element} root
 * @param {Record<string, unknown>} values
 */
export function write(root, values) {
  for (const control of /** @type {NodeListOf<Control>} */ (root.querySelectorAll("[name]"))) {
    const value = values[control.name];
    if (control instanceof HTMLSelectElement) control.value = JSON.stringify(value);
    else if (control.type === "checkbox") control.checked = Boolean(value);
    else if (control.type === "radio") control.checked = control.value === value;
    else control.value = String(value ?? "");
  }
}

/**
 * Copy a link, and say how that went. Unlike navigator.clipboard, this works over plain HTTP too.
 * @param {HTMLInputElement} box
 */
export function copyLink(box) {
  box.select();
  const copied = document.execCommand("copy");
  return copied ? "The link is copied." : "The link is selected. Copy it from there.";
}
