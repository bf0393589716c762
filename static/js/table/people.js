// What can be done about a seat or a person.

/** @import { AddBot } from "../messages" */
import { api, playerId } from "../api.js";
import { fill, find } from "../dom.js";
import { sideOf, standing } from "./board.js";
import { code, isHost, on, send, view } from "./connection.js";
import { ask, asPlayer, attempt, choice, closeDialogs, open, toast } from "./dialogs.js";
import { SEATS, watching } from "./scene.js";
import { count, nameOf } from "./words.js";

/** @type {AddBot["level"][]} */
const LEVELS = ["casual", "club", "expert"];
/** @type {Record<string, string>} */
const PLACES = { south: "bottom", west: "left", north: "top", east: "right" };

/** @param {number} seat */
export function sit(seat) {
  asPlayer("Sit down", () => send({ type: "sit", seat }));
}

export function leave() {
  const goHome = () => {
    on("view", ({ view }) => watching(view) && location.assign("/"));
    send({ type: "leave" });
  };
  if (view.status !== "playing") return view.quick ? goHome() : send({ type: "leave" });
  const cost = view.rated ? " This game is rated, so it counts as a loss for you." : "";
  ask(
    { title: "Leave the game?", text: `A bot will take your seat.${cost}`, yes: "Leave" },
    goHome,
  );
}

export function rename() {
  const name = nameOf(view, view.seat);
  const question = {
    title: "Your name",
    text: "Everyone at the table sees it.",
    field: "Name",
    yes: "Save",
  };
  ask({ ...question, value: name === "Guest" ? "" : name }, (name) =>
    api("PATCH", "/api/me", { name }),
  );
}

/** @param {number} seat */
export function openSeat(seat) {
  const person = view.seats?.[seat];
  if (!person) return;
  const playing = view.status === "playing";
  const mine = seat === view.seat;
  const arranging = isHost() && !playing;
  const removable = isHost() && !mine && !(playing && (view.public || person.bot));
  const absent = person.away && !view.public;
  const actions = [
    mine && choice("Change my name", rename),
    mine && choice(playing ? "Leave the game" : "Stand up", leave),
    person.bot &&
      !person.next &&
      !view.practice &&
      (watching(view) || !playing) &&
      choice("Take this seat", () => sit(seat)),
    absent &&
      playing &&
      !watching(view) &&
      !person.stand_in &&
      choice("Ask a bot to stand in", () => send({ type: "stand_in", seat })),
    absent && watching(view) && choice("This is my seat", () => claim(seat)),
    ...LEVELS.map(
      (level) =>
        arranging &&
        person.bot &&
        person.bot !== level &&
        choice(`Play as ${level}`, () => send({ type: "add_bot", seat, level })),
    ),
    ...SEATS.map(
      (other) =>
        arranging &&
        other !== seat &&
        choice(
          view.seats?.[other]
            ? `Swap with ${nameOf(view, other)}`
            : `Move to the ${PLACES[sideOf(other, view.seat ?? 0)]} seat`,
          () => send({ type: "swap", seats: [seat, other] }),
        ),
    ),
    removable && choice("Remove from the seat", () => send({ type: "remove", seat })),
    removable && person.id && !view.public && choice("Remove for good", () => bar(seat), "danger"),
  ];
  const tally = person.games && `Won ${person.wins ?? 0} of ${count(person.games, "game")} here`;
  const about = [seat === view.host && !view.quick && "Host", standing(person), tally];
  openPerson(person, about.filter(Boolean).join(" · "), actions);
}

/**
 * @param {{id?: string, name: string}} person
 * @param {string} [about]
 * @param {import("../dom.js").Child[]} [actions]
 */
export function openPerson({ id, name }, about = "", actions = []) {
  const list = find("#person-actions");
  find("#person-title").textContent = name;
  find("#person-about").textContent = about;
  list.replaceChildren();
  fill(list, ...actions);
  list.dataset.player = id ?? "";
  open("person");
  if (!id || !playerId() || id === playerId()) return;
  attempt(async () => {
    /** @type {{relations: {id: string, kind: string}[]}} */
    const { relations } = await api("GET", "/api/me");
    const kind = relations.find((other) => other.id === id)?.kind;
    if (list.dataset.player === id) fill(list, ...actions, ...manners(id, name, kind));
  });
}

/** @param {number} seat */
export function claim(seat) {
  asPlayer("Ask for my seat", () => send({ type: "ask", what: "claim", seat }));
}

/** @param {number} seat */
function bar(seat) {
  const question = {
    title: `Remove ${nameOf(view, seat)}?`,
    text: "They can never come back to this table.",
    yes: "Remove",
  };
  ask(question, () => send({ type: "remove", seat, bar: true }));
}

/**
 * @param {string} id
 * @param {string} name
 * @param {string | undefined} kind How you already stand with them.
 */
function manners(id, name, kind) {
  /** @type {(kind: string | undefined, done: string) => () => Promise<void>} */
  const relate = (kind, done) => async () => {
    await api(kind ? "PUT" : "DELETE", `/api/players/${id}/relation`, kind && { kind });
    if (kind) for (const line of document.querySelectorAll(`[data-speaker="${id}"]`)) line.remove();
    toast(done, "good");
  };
  const report = () => {
    const text = "Whoever runs this server will read it, with what they last said here.";
    ask(
      { title: `Report ${name}`, text, field: "What happened?", yes: "Send report" },
      async (reason) => {
        await api("POST", `/api/players/${id}/reports`, { table: code, reason });
        closeDialogs();
        toast("Thank you. Your report was sent.", "good");
      },
    );
  };
  return [
    kind && choice(`Un${kind}`, relate(undefined, `You will hear from ${name} again.`)),
    !kind && choice("Mute", relate("mute", `You won't see ${name}'s chat.`)),
    kind !== "block" &&
      choice("Block", relate("block", `You won't hear from ${name}, or be matched together.`)),
    choice("Report", report, "danger"),
  ];
}
