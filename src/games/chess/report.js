// A game's report: the board, the moves with their faults, graphs, and each player's figures.

import { stepper } from "/cards.js";
import { Board } from "/chess/board.js";
import { clockFace } from "/chess/clock.js";
import { Dragging } from "/chess/dragging.js";
import { SIDES, sideOf, turnOf } from "/chess/fen.js";
import { chancesGraph, timeGraph } from "/chess/graph.js";
import { Lesson } from "/chess/lesson.js";
import { lineButtons } from "/chess/lines.js";
import { bar, clock, fenAt, followingMoveList, GLYPHS, moveName, nameOf, player, scoreText } from "/chess.js";
import { alertLine, box, button } from "/controls.js";
import { h } from "/dom.js";
import { group, part } from "/parts.js";
import { beforeAndAfter } from "/pictures.js";

/** @import { Shown } from "/chess/board.js" */
/** @import { ChessCard, Fault, Score, Sighting } from "/chess.js" */
/** @import { Side } from "/types.js" */

/**
 * @typedef {object} ReportFields
 * @property {({ score: Score, percent: number } | null)[]} standings At the start, and after each move.
 * @property {(Fault | null)[]} faults
 * @property {Record<Side, number | null>} accuracy
 * @property {Sighting[]} sightings
 * @property {string | null} began
 * @property {number} positions_left
 *
 * @typedef {ChessCard & ReportFields} Report
 */

const PLURALS = { Inaccuracy: "Inaccuracies", Mistake: "Mistakes", Blunder: "Blunders" };

/** @type {Report} */
let card;
let ply = 0;
/** How many moves of the better line stand in place of the selected one. */
let lineShown = 0;
let isFlipped = false;
/** @type {Lesson | null} */
let lesson = null;

const board = new Board();
new Dragging(board, {
  onMove: (uci) => lesson?.attempt(uci),
  mayLift: (piece) => lesson?.stage === "asking" && sideOf(piece) === lesson.side,
});

/** @param {number} wanted */
function select(wanted) {
  ply = Math.min(Math.max(0, wanted), card.moves.length);
  lineShown = 0;
  lesson = null;
  draw(card);
}

/** @param {number} count */
function showLine(count) {
  lineShown = Math.min(count, card.faults[ply - 1]?.better.length ?? 0);
  draw(card);
}

/** @param {number} by */
export const step = (by) => (lineShown > 0 && Math.abs(by) === 1 ? showLine(lineShown + by) : select(ply + by));

/** @param {number} mistake Its ply. */
function tryAgain(mistake) {
  ply = mistake;
  lineShown = 0;
  lesson = new Lesson(card, mistake, () => draw(card));
  draw(card);
  board.element.scrollIntoView({ block: "nearest" });
  /** @type {SVGElement} */ (board.element).focus({ preventScroll: true });
}

function flip() {
  isFlipped = !isFlipped;
  draw(card);
}

/** @returns {Shown} */
function position() {
  if (lesson) return lesson.position();
  const better = card.faults[ply - 1]?.better;
  const inLine = better?.[lineShown - 1];
  if (inLine) return { fen: inLine.fen, last: inLine.uci };
  return { fen: fenAt(card, ply), last: card.moves[ply - 1]?.uci, better: better?.[0].uci };
}

/** @param {Side} side */
const pliesOf = (side) => card.moves.flatMap((_, index) => (turnOf(fenAt(card, index)) === side[0] ? [index + 1] : []));

const isTimed = () => card.moves.some(({ seconds }) => seconds);

function figures() {
  /** @type {(title: string, cell: (side: Side) => Element | string, kind?: string) => Element} */
  const row = (title, cell, kind = "") =>
    h(`tr.${kind}`, {}, h("th", { scope: "row" }, title), ...SIDES.map((side) => h("td", {}, cell(side))));
  const judgements = /** @type {Fault["judgement"][]} */ (Object.keys(GLYPHS));
  const counts = judgements.map((judgement) => {
    /** @param {Side} side */
    function count(side) {
      const plies = pliesOf(side).filter((own) => card.faults[own - 1]?.judgement === judgement);
      const next = () => select(plies.find((own) => own > ply) ?? plies[0]);
      if (plies.length === 0) return card.positions_left > 0 ? "–" : "0";
      return h("button.line-move", { onclick: next, title: "Go to the next" }, plies.length);
    }
    return row(PLURALS[judgement], count, judgement.toLowerCase());
  });
  /** @param {Side} side */
  const time = (side) => clock(pliesOf(side).reduce((sum, own) => sum + (card.moves[own - 1].seconds ?? 0), 0));
  /** @param {Side} side */
  function practice(side) {
    const first = pliesOf(side).find((own) => card.faults[own - 1]);
    return first ? button("Practise", () => tryAgain(first)) : "";
  }
  const names = SIDES.map((side) => h("th", { scope: "col" }, nameOf(card, side)));
  const rows = [
    h("tr", {}, h("td"), names),
    row("Accuracy", (side) => (card.accuracy[side] === null ? "–" : `${card.accuracy[side]}%`), "accuracy"),
    counts,
    isTimed() && row("Time used", time),
    card.clocks && row("Time left", (side) => clockFace(card, side, card.moves.length) ?? "–"),
    card.faults.some(Boolean) && row("", practice),
  ];
  return h("div.box.figures", {}, h("table", {}, rows));
}

function moveBox() {
  if (ply === 0)
    return box("The start", h("p.faint", {}, "Step through the game with the arrow keys, or tap the graph."));
  const fault = card.faults[ply - 1];
  const { doubt } = card.sightings[ply - 1];
  const warning = doubt && alertLine(`Check it: ${doubt}`);
  if (!fault) return box(moveName(card, ply), warning);
  return box(
    moveName(card, ply) + GLYPHS[fault.judgement],
    warning,
    h(
      "p.verdict",
      {},
      h(`b.${fault.judgement.toLowerCase()}`, {}, `${fault.judgement}.`),
      ` ${fault.better[0].san} was best.`,
    ),
    lineButtons(fenAt(card, ply - 1), fault.better, lineShown, showLine),
    h(
      "div.controls",
      {},
      button("Try again", () => tryAgain(ply), "main"),
    ),
  );
}

function pictures() {
  const played = card.moves[ply - 1].uci;
  const better = card.faults[ply - 1]?.better[0].uci;
  const before = card.sightings[ply - 2]?.seen ?? card.began;
  return beforeAndAfter(1, before, card.sightings[ply - 1].seen, better && !lesson ? { played, better } : { played });
}

function standing() {
  const known = card.standings[ply];
  return known ? bar(known.percent / 100, scoreText(known.score)) : bar(0.5, "–");
}

/** @param {Report} latest */
export function draw(latest) {
  card = latest;
  if (ply > card.moves.length) select(Infinity);
  board.show({ ...position(), isFlipped });
  const [white, black] = SIDES.map((side) => part(`player ${side}`, [card, ply], () => player(card, side, ply)));
  const [top, bottom] = isFlipped ? [white, black] : [black, white];
  const teaching = lesson;
  const left = [
    group("diagram", "div.table-side", top, board.element, bottom),
    part("chances", [card, ply], () => chancesGraph(card, ply, select)),
    isTimed() && part("times", [card, ply], () => timeGraph(card, ply, select)),
  ];
  const middle = [
    part("steps", null, () => h("div.controls.steps", {}, stepper(step), button("Flip", flip))),
    part("standing", card.standings[ply], standing),
    part("moves", [card, ply], () => followingMoveList(card, ply, select)),
    part("figures", card, figures),
  ];
  const explanation = teaching
    ? part("lesson", [ply, teaching.verdict, card.faults], () => teaching.box(tryAgain, () => select(ply)))
    : part("move", [ply, card.moves[ply - 1], card.faults[ply - 1], lineShown], moveBox);
  const right = [
    group("explanation", "div.explanation", explanation),
    ply > 0 && part("pictures", [card.moves[ply - 1], card.faults[ply - 1], Boolean(lesson)], pictures),
  ];
  return group(
    "screen",
    "div.repair.report",
    group("left", "section", ...left),
    group("middle", "section", ...middle),
    group("right", "section", ...right),
  );
}
