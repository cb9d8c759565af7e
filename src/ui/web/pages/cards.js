// Draws one game from its card.

import { h } from "/dom.js";

export const fenAt = (card, ply) => card.moves[ply - 1]?.fen ?? card.start;
export const resultText = (result) => result.replaceAll("1/2", "½").replace("-", "–");

export function moveNumber(card, ply) {
  const [, turn, , , , number] = fenAt(card, ply - 1).split(" ");
  return number + (turn === "w" ? "." : "…");
}

export function chessBoard(card, ply, flipped) {
  const place = (file, row) => (flipped ? { x: 7 - file, y: 7 - row } : { x: file, y: row });
  const named = (square) => place(square.charCodeAt(0) - 97, 8 - square[1]);
  const one = { width: 1, height: 1 };
  const [fen, last] = [fenAt(card, ply), card.moves[ply - 1]?.uci];
  const rows = fen.split(" ")[0].replace(/\d/g, (count) => ".".repeat(count)).split("/");
  const squares = rows.flatMap((row, y) => [...row].map((piece, x) => ({ piece, x, y })));
  const piece = ({ piece, x, y }) => h("use", { href: `/pieces.svg#${piece < "a" ? "w" : "b"}${piece.toUpperCase()}`, ...place(x, y), ...one });
  return h("svg.diagram", { viewBox: "0 0 8 8", role: "img", "aria-label": fen },
    h("rect.light", { width: 8, height: 8 }),
    h("path.dark", { d: squares.filter(({ x, y }) => (x + y) % 2).map(({ x, y }) => `M${x} ${y}h1v1h-1z`).join("") }),
    last && [last, last.slice(2)].map((square) => h("rect.last", { ...named(square), ...one })),
    [..."abcdefgh"].map((file, index) => [
      h("text.edge", { x: place(index, 0).x + 0.83, y: 7.95 }, file),
      h("text.edge", { x: 0.04, y: place(0, index).y + 0.21 }, 8 - index),
    ]),
    squares.filter((square) => square.piece !== ".").map(piece));
}

export function player(card, side, ply) {
  const points = card.result && resultText(card.result).split("–")[side === "white" ? 0 : 1];
  const isToMove = !card.result && card.moves.length > 0 && fenAt(card, ply).split(" ")[1] === side[0];
  return h(`div.player.${side}.${isToMove ? "to-move" : ""}`, {},
    h("span.name", {}, card[side] ?? (side === "white" ? "White" : "Black")),
    h("span.elo", {}, card[`${side}_elo`]),
    h("span.points", {}, points));
}

export function evaluation({ score }) {
  if (!score) return null;
  const share = "mate" in score ? Number(score.mate > 0) : 1 / (1 + Math.exp(-score.centipawns / 270));
  const text = "mate" in score ? `#${score.mate}` : (score.centipawns > 0 ? "+" : "") + (score.centipawns / 100).toFixed(1);
  return h("div.evaluation", {}, h("span.bar", { style: { "--share": `${100 * share}%` } }), h("span.number", {}, text));
}

export function status(card) {
  const plies = card.moves.length;
  return card.result ? resultText(card.result) : plies ? `${moveNumber(card, plies)} ${card.moves.at(-1).san}` : "Not started";
}

function clock(seconds) {
  const whole = Math.round(seconds);
  return whole < 60 ? `${whole}s` : `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

export function moveList(card, current, choose) {
  const item = (move, index) => {
    const number = moveNumber(card, index + 1);
    const marks = [index + 1 === current && "current", card.sightings?.[index].doubt && "doubt", index >= card.published && "withheld"];
    return [
      (number.endsWith(".") || index === 0) && h("span.number", {}, number),
      h(["button.move", number.endsWith(".") ? "white" : "black", ...marks.filter(Boolean)].join("."), { onclick: () => choose(index + 1) },
        h("span.san", {}, move.san), h("span.time", {}, move.seconds != null && clock(move.seconds))),
    ];
  };
  return h("div.moves", {}, card.moves.map(item), card.result && h("span.result", {}, resultText(card.result)));
}

export function stepper(step) {
  const buttons = [["«", "First", -Infinity], ["‹", "Back", -1], ["›", "Forward", 1], ["»", "Latest", Infinity]];
  return buttons.map(([sign, title, by]) => h("button.button.step", { title, "aria-label": title, onclick: () => step(by) }, sign));
}

function scrabbleBoard(card) {
  const square = (letter, index) => {
    const [x, y, isBlank] = [index % 15, Math.floor(index / 15), letter !== letter.toUpperCase()];
    const kind = letter === "." ? `premium-${card.premiums[index].join("")}` : card.last.includes(index) ? "tile.fresh" : "tile";
    return [
      h(`rect.${kind}`, { x: x + 0.04, y: y + 0.04, width: 0.92, height: 0.92, rx: 0.1 }),
      letter !== "." && h(`text.letter.${isBlank ? "blank" : ""}`, { x: x + 0.5, y: y + 0.74 }, letter.toUpperCase()),
    ];
  };
  return h("svg.diagram.scrabble", { viewBox: "0 0 15 15" }, [...card.squares].map(square));
}

const SYMBOLS = {
  oval: "M-12-8h24a8 8 0 0 1 0 16h-24a8 8 0 0 1 0-16z",
  diamond: "M-21 0 0-9 21 0 0 9z",
  squiggle: "M-20 4C-22-10-8-11 0-5S14-13 20-6C23 8 8 11 0 5S-16 13-20 4z",
};

function setTable(card) {
  const face = (name) => {
    const [count, colour, fill, shape] = name.split(" ");
    const symbol = (_, index) => h("g", { transform: `translate(0 ${24 * index - 12 * (count - 1)})` },
      h("path", { d: SYMBOLS[shape] }), fill === "striped" && h("path", { d: "M-10-4v8M-5-5v10M0-5v10M5-5v10M10-4v8" }));
    return h(`svg.set-card.${colour}.${fill}`, { viewBox: "-29 -44 58 88", role: "img", "aria-label": name }, Array.from({ length: count }, symbol));
  };
  return h("div.diagram.table", { style: { "--columns": Math.max(4, Math.ceil(card.cards.length / 3)) } }, card.cards.map(face));
}

/** Set and Scrabble: the table, the scores and the story so far. */
export function otherGame(card) {
  const row = ([name, points], index) => h(`div.player.${index === card.to_play ? "to-move" : ""}`, {}, h("span.name", {}, name), h("span.points", {}, points));
  return {
    diagram: card.game === "set" ? setTable(card) : scrabbleBoard(card),
    scores: [card.scores.map(row), card.outcome && h("div.player.outcome", {}, card.outcome)],
    story: h("ol.story", {}, card.turns.map((turn, index) => h(index + 1 === card.turns.length ? "li.current" : "li", {}, turn))),
  };
}
