// The operator's box for the clocks, and the clocks shown large for players who have none.

import { clockFace, timeLeft, timeText } from "/chess/clock.js";
import { clockBoxButton, dialog } from "/chess/clock-box.js";
import { SIDES, turnOf } from "/chess/fen.js";
import { card, order } from "/chess/selection.js";
import { fenAt, moveName, nameOf, status } from "/chess.js";
import { button, field, form } from "/controls.js";
import { h } from "/dom.js";
import { send } from "/orders.js";
import { group, part } from "/parts.js";
import { redraw } from "/state.js";

/** @import { Side, State } from "/types.js" */

const LARGE = "clocks";

// The tab keeps it, so that a reload leaves the players their clock.
let isLarge = sessionStorage.getItem(LARGE) !== null;
let areSidesSwapped = false;

/** @param {boolean} wanted */
function showLarge(wanted) {
  isLarge = wanted;
  if (wanted) sessionStorage.setItem(LARGE, "");
  else sessionStorage.removeItem(LARGE);
  redraw();
}

function swapSides() {
  areSidesSwapped = !areSidesSwapped;
  redraw();
}

/** @type {(ply: number) => Side} */
const toMove = (ply) => (turnOf(fenAt(card, ply)) === "w" ? "white" : "black");

function pauseButton() {
  const ply = card.moves.length;
  if (!card.clocks?.[toMove(ply)] || ply === 0 || card.result) return null;
  const isPaused = card.clocks.running === null;
  return button(isPaused ? "Resume" : "Pause", () => {
    const last = card.moves.length;
    const time = timeText(Math.round(timeLeft(card, toMove(last), last)?.seconds ?? 0));
    return send(order("clock", { ply: last, white: "", black: "", [toMove(last)]: time, paused: !isPaused }));
  });
}

/** @param {number | null} ply With null, the clocks are set as they stand when the form is sent. */
function timesForm(ply) {
  const sides = ply === null ? SIDES : SIDES.filter((side) => side !== toMove(ply));
  const fields = sides.map((side) => field(side === "white" ? "White's time" : "Black's time"));
  return form(fields, ply === null ? "Set clocks" : `Set after ${moveName(card, ply)}`, (...values) => {
    const times = Object.fromEntries(sides.map((side, index) => [side, values[index]]));
    const paused = ply === null && card.clocks?.running === null && times[toMove(card.moves.length)] !== "";
    return send(order("clock", { ply: ply ?? card.moves.length, white: "", black: "", ...times, paused }));
  });
}

function controlForm() {
  const control = field("Time control, as 5min+3s", card.time_control);
  return form([control], "Set control", (text) => send(order("time_control", { text })));
}

function large() {
  const ply = card.moves.length;
  const faces = (areSidesSwapped ? [...SIDES].reverse() : SIDES).map((side) =>
    h(
      "div.large-clock",
      {},
      h("span.name", {}, nameOf(card, side)),
      clockFace(card, side, ply) ?? h("span.clock", {}, "–"),
    ),
  );
  return h("div.large-faces", {}, faces, h("p", {}, card.clocks ? status(card) : "Set a time control first"));
}

/** @type {(state: State, ply: number) => Element} */
export function timingBox(state, ply) {
  const camera = state.kind === "event" ? card.board : 1;
  const hasCamera = state.cameras?.[camera] !== undefined;
  const chosen = ply < card.moves.length || card.result || state.kind === "review" ? ply : null;
  const pausing = [
    card.clocks && card.clocks.running === null,
    card.moves.length > 0,
    card.result,
    Boolean(card.clocks),
  ];
  const mayPause = state.kind !== "review";
  const buttons = () =>
    h(
      "div.controls",
      {},
      mayPause && [pauseButton(), button("Show large", () => showLarge(true))],
      hasCamera && clockBoxButton(camera),
    );
  const largeButtons = () =>
    h(
      "div.controls",
      {},
      pauseButton(),
      button("Swap sides", swapSides),
      button("Close", () => showLarge(false)),
    );
  return group(
    "timing",
    "div.box",
    part("timing title", null, () => h("h2", {}, "Clocks")),
    card.tags && part("time control", card.time_control, controlForm),
    ply > 0 && part("times", chosen && moveName(card, chosen), () => timesForm(chosen)),
    part("timing buttons", [pausing, mayPause, hasCamera], buttons),
    dialog,
    isLarge &&
      group(
        "large",
        "div.large-clocks",
        part("large faces", [card, areSidesSwapped], large),
        part("large buttons", pausing, largeButtons),
      ),
  );
}
