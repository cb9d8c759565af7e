// The operator's screen for one game of chess.

import { stepper } from "/cards.js";
import { card, doubtfulPlies, isPinned, open, order, select, selectedPly } from "/chess/selection.js";
import { typingBox } from "/chess/typing.js";
import { board, moveList, moveName, player, resultText } from "/chess.js";
import { alertLine, box, button, field, form } from "/controls.js";
import { h, reveal } from "/dom.js";
import { send } from "/orders.js";
import { group, part } from "/parts.js";
import { camera, loggedPicture } from "/pictures.js";

/** @import { OperatorCard } from "/chess/selection.js" */
/** @import { State } from "/types.js" */

const RESULTS = ["1-0", "1/2-1/2", "0-1"];

export const isInUse = isPinned;

/** @param {number} by */
export const step = (by) => select(selectedPly() + by);

/** @param {number} ply */
function diagram(ply) {
  return h("div.table-side", {}, player(card, "black", ply), board(card, ply, false), player(card, "white", ply));
}

/** @param {State} state */
const mayResume = (state) => card.may_resume && state.kind !== "review";

/**
 * The orders that answer an alert, and Undo.
 * @param {State} state
 */
function gameButtons(state) {
  const adopt = () => {
    const question = "Publish the game that is on the board now, in place of this one?";
    return send(order("adopt", { camera_game: card.camera_game }), question);
  };
  const resume = async () => {
    const question = "Do the pieces stand as they do after this game's last move? The camera will go on from there.";
    if (await send(order("resume"), question)) step(Infinity);
  };
  return h(
    "div.controls.game-orders",
    {},
    card.may_join && button("Join with the next game", () => send(order("join"))),
    card.may_adopt && button("Follow the board", adopt),
    mayResume(state) && button("Go on from here", resume),
    card.undo && button(`Undo ${card.undo}`, () => send(order("undo"))),
  );
}

function steps() {
  const nextDoubt = () => select(doubtfulPlies().find((ply) => ply > selectedPly()) ?? doubtfulPlies()[0]);
  const doubtButton = h("button.button.main", { onclick: nextDoubt }, "Next doubt");
  return h("div.controls.steps", {}, stepper(step), doubtfulPlies().length > 0 && doubtButton);
}

/** @param {number} ply */
function moves(ply) {
  const list = moveList(card, ply, select);
  queueMicrotask(() => reveal(list));
  return list;
}

/** @param {number} ply */
function beforeAndAfter(ply) {
  /** @type {(caption: string, seen: string | null) => Element} */
  const figure = (caption, seen) =>
    h("figure", {}, seen ? loggedPicture(card.board, seen) : h("div.frame"), h("figcaption", {}, caption));
  const before = card.sightings[ply - 2]?.seen ?? card.began;
  return h("div.pair", {}, figure("Before", before), figure("After", card.sightings[ply - 1].seen));
}

/** @type {(state: State, ply: number) => Element} */
function moveBox(state, ply) {
  if (ply === 0) return box("The start");
  const name = moveName(card, ply);
  const { doubt } = card.sightings[ply - 1];
  const isIllegal = doubt === "illegal move";
  const hasPictures = state.kind !== "event" || state.cameras?.[card.board] !== undefined;
  const cut = () => send(order("cut", { ply }), `Remove ${name} and all that follows?`);
  return box(
    name,
    doubt && alertLine(`Check it: ${doubt}`),
    hasPictures && beforeAndAfter(ply),
    h(
      "div.controls",
      {},
      doubt && button("It is right", () => send(order("confirm", { ply })), isIllegal ? "" : "main"),
      button("Remove from here", cut),
      state.kind !== "event" && ply > 1 && button("New game from here", () => send(order("split", { ply }))),
    ),
  );
}

/** @param {string | null} ending Where the selected move would end the game, unless it is the last. */
function resultBox(ending) {
  const endsEarly = h("input", { type: "checkbox" });
  const buttons = RESULTS.map((result) => {
    const enter = () => send(order("result", { result, plies: endsEarly.checked ? selectedPly() : null }));
    return button(resultText(result), enter, card.result === result ? "current" : "");
  });
  const remove = card.result && button("No result", () => send(order("result", { result: null })));
  return box(
    "Result",
    h("div.controls", {}, buttons, remove),
    ending && h("label", {}, endsEarly, `End the game ${ending}, and drop the moves after it`),
  );
}

function namesForm() {
  const fields = [field("White", card.white), field("Black", card.black)];
  return form(fields, "Rename", (white, black) => send(order("names", { white, black })));
}

function positionForm() {
  const question = "The game will begin afresh from this position, with no moves. Go on?";
  return form([field("FEN")], "Set position", (fen) => send(order("position", { fen }), question));
}

/** @type {(state: State, ply: number) => Element[]} */
function boxes(state, ply) {
  const selected = ply > 0 ? `at ${moveName(card, ply)}` : "at the start";
  const ending = ply < card.moves.length ? selected : null;
  const setUp = group(
    "set-up",
    "div.box",
    part("set-up title", null, () => h("h2", {}, "Names and position")),
    part("names", [card.white, card.black], namesForm),
    part("position", null, positionForm),
  );
  return [
    typingBox,
    part("move", [card.id, selected, card.sightings[ply - 1], card.began], () => moveBox(state, ply)),
    part("result", [card.id, card.result, ending], () => resultBox(ending)),
    setUp,
  ];
}

/** @type {(shown: OperatorCard, state: State, heading: Element) => Element} */
export function draw(shown, state, heading) {
  open(shown, state);
  const ply = selectedPly();
  const left = [part("diagram", [card, ply], () => diagram(ply)), camera(state, card.board)];
  const middle = [
    heading,
    part("steps", doubtfulPlies().length > 0, steps),
    part("moves", [card, ply], () => moves(ply)),
    part("game orders", [card.may_join, card.may_adopt, mayResume(state), card.undo], () => gameButtons(state)),
  ];
  return group(
    "screen",
    "div.repair",
    group("left", "section", ...left),
    group("middle", "section", ...middle),
    group("right", "section", ...boxes(state, ply)),
  );
}
