// Calling a player to their turn, and keeping their screen awake.

/** @import { TableView } from "../messages" */
import { preferences } from "../preferences.js";
import { tableName } from "./words.js";

/** @type {AudioContext | undefined} */
let audio;
/** @type {Promise<WakeLockSentinel | undefined> | undefined} */
let wakeLock;
let playing = false;
let calledAt = -1;

/** @param {TableView} view */
export function attend(view) {
  const yours = Boolean(view.legal?.length);
  document.title = `${yours ? "Your turn! · " : ""}${tableName(view)} · Euchre`;
  if (yours && calledAt !== view.step) {
    calledAt = view.step ?? -1;
    if (preferences().sound) chime();
  }
  playing = view.status === "playing" && view.seat !== undefined;
  stayAwake();
}

function chime() {
  if (audio?.state !== "running") return;
  for (const [index, frequency] of [587, 880].entries()) {
    const start = audio.currentTime + 0.11 * index;
    const tone = new OscillatorNode(audio, { frequency });
    const volume = new GainNode(audio, { gain: 0 });
    volume.gain.setTargetAtTime(0.07, start, 0.005);
    volume.gain.setTargetAtTime(0, start + 0.03, 0.09);
    tone.connect(volume).connect(audio.destination);
    tone.start(start);
    tone.stop(start + 0.7);
  }
}

/** Over plain HTTP there is no wake lock, and a browser that has one may refuse it. */
function stayAwake() {
  if (playing && !document.hidden) {
    wakeLock ??= navigator.wakeLock?.request("screen").catch(() => undefined);
  } else {
    wakeLock?.then((lock) => lock?.release());
    wakeLock = undefined;
  }
}

/** A browser allows sound once the person has pressed something, for some on the page before. */
function allowSound() {
  if (!preferences().sound) return;
  audio ??= new AudioContext();
  if (audio.state !== "running") audio.resume();
}

document.addEventListener("visibilitychange", stayAwake);
document.addEventListener("click", allowSound);
allowSound();
