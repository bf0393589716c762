// <house-rules>, around the macro of forms.html. Give it a `value` before showing it.

import { find } from "./dom.js";
import { read, write } from "./forms.js";

/** @import { Control } from "./forms.js" */
/** @typedef {{preset: string, rules: Record<string, unknown>}} Choice */

export class HouseRules extends HTMLElement {
  /** @type {Record<string, Record<string, unknown>>} */
  #presets = JSON.parse(this.dataset.presets ?? "{}");
  #controls = /** @type {Control[]} */ ([...this.querySelectorAll("[data-title]")]);

  connectedCallback() {
    this.addEventListener("input", ({ target }) => {
      const preset = target instanceof HTMLInputElement && target.name === "preset" && target.value;
      if (preset) this.value = { preset, rules: {} };
      else this.#describe(this.value);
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

  set value({ preset, rules }) {
    write(this, { ...this.#presets[preset], ...rules, preset });
    this.#describe(this.value);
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

customElements.define("house-rules", HouseRules);
