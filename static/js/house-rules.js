// <house-rules>, around the macro of house_rules.html. It starts with the rules last remembered.

import { find } from "./dom.js";
import { preferences } from "./preferences.js";

/** @typedef {{preset: string, rules: Record<string, unknown>}} Choice */
/** @typedef {HTMLInputElement | HTMLSelectElement} Control */

export class HouseRules extends HTMLElement {
  /** @type {Record<string, Record<string, unknown>>} */
  #presets = JSON.parse(this.dataset.presets ?? "{}");
  #controls = /** @type {Control[]} */ ([...this.querySelectorAll("[data-title]")]);

  connectedCallback() {
    this.value = preferences();
    this.addEventListener("input", ({ target }) => {
      const preset = target instanceof HTMLInputElement && target.name === "preset" && target.value;
      this.#describe(preset ? this.#show({ preset, rules: {} }) : this.value);
    });
  }

  /**
   * A preset and the options that differ from it, as the API and `remember` take them.
   * @returns {Choice}
   */
  get value() {
    const preset = find("[name=preset]:checked", this, HTMLInputElement).value;
    const options = Object.fromEntries(this.#controls.map((each) => [each.name, read(each)]));
    options.target = options.deals ? null : (options.target ?? this.#presets[preset].target);
    const changed = Object.entries(options).filter(([k, v]) => v !== this.#presets[preset][k]);
    return { preset, rules: Object.fromEntries(changed) };
  }

  set value(choice) {
    this.#describe(this.#show(choice));
  }

  /** @param {Choice} choice */
  #show({ preset, rules }) {
    find(`[name=preset][value=${preset}]`, this, HTMLInputElement).checked = true;
    const options = { ...this.#presets[preset], ...rules };
    for (const control of this.#controls) write(control, options[control.name]);
    return this.value;
  }

  /** @param {Choice} choice */
  #describe({ preset, rules }) {
    const options = { ...this.#presets[preset], ...rules };
    find("[name=target]", this, HTMLInputElement).disabled = Boolean(options.deals);
    const inForce = this.#controls
      .filter(({ name, type }) => type !== "number" && options[name] !== this.#presets.basic[name])
      .map((control) =>
        control instanceof HTMLSelectElement
          ? `${control.dataset.title}: ${control.selectedOptions[0].text.toLowerCase()}`
          : control.dataset.title,
      );
    const length = options.deals ? `Deals: ${options.deals}` : `First to ${options.target}`;
    find("[data-summary]", this).textContent = [length, ...inForce].join(" · ");
  }
}

/** @param {Control} control */
function read(control) {
  if (control instanceof HTMLSelectElement) return JSON.parse(control.value);
  if (control.type === "checkbox") return control.checked;
  return control.value ? control.valueAsNumber : null;
}

/**
 * @param {Control} control
 * @param {unknown} value
 */
function write(control, value) {
  if (control instanceof HTMLSelectElement) control.value = JSON.stringify(value);
  else if (control.type === "checkbox") control.checked = Boolean(value);
  else control.value = String(value ?? "");
}

customElements.define("house-rules", HouseRules);
