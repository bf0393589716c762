// What this browser remembers from one visit to the next.

const DEFAULTS = {
  preset: "standard",
  /** The options that differ from the preset. */
  rules: /** @type {Record<string, unknown>} */ ({}),
  level: "expert",
  pace: "normal",
  /** "system", "light" or "dark". */
  theme: "system",
  fourColour: false,
  largeCards: false,
  sound: true,
  /** On a touch screen, one tap lifts a card and a second plays it. */
  twoTaps: true,
  playLastCard: false,
};

/** @typedef {typeof DEFAULTS} Preferences */

/** @returns {Preferences} */
export function preferences() {
  return { ...DEFAULTS, ...JSON.parse(localStorage.preferences ?? "{}") };
}

/** @param {Partial<Preferences>} changes */
export function remember(changes) {
  localStorage.preferences = JSON.stringify({ ...preferences(), ...changes });
  dispatchEvent(new Event("preferences"));
}
