// The parts of a FEN.

/** The letter of each piece, by its square. @typedef {Map<string, string>} Pieces */

export const FILES = "abcdefgh";
export const SIDES = /** @type {const} */ (["white", "black"]);

/** @type {Record<string, string>} */
const NAMES = { p: "pawn", n: "knight", b: "bishop", r: "rook", q: "queen", k: "king" };

/** @param {string} piece */
export const sideOf = (piece) => (piece < "a" ? "w" : "b");

/** @param {string} piece */
export const pieceName = (piece) => `${sideOf(piece) === "w" ? "white" : "black"} ${NAMES[piece.toLowerCase()]}`;

/** @param {string} piece */
export const pieceImage = (piece) => `#piece-${sideOf(piece)}${piece.toUpperCase()}`;

/** @param {string} fen */
export const turnOf = (fen) => fen.split(" ")[1];

/**
 * Of the next move, as in `12.` or `12…`.
 * @param {string} fen
 */
export const numberOf = (fen) => fen.split(" ")[5] + (turnOf(fen) === "w" ? "." : "…");

/**
 * Counted from 0.
 * @type {(square: string) => [file: number, rank: number]}
 */
export const placeOf = (square) => [FILES.indexOf(square[0]), Number(square[1]) - 1];

/** @type {(file: number, rank: number) => string} */
export const squareAt = (file, rank) => `${FILES[file]}${rank + 1}`;

/** @type {(fen: string) => Pieces} */
export function piecesOf(fen) {
  const pieces = new Map();
  const rows = fen.split(" ")[0].split("/");
  for (const [row, text] of rows.entries()) {
    const letters = [...text.replace(/\d/g, (count) => ".".repeat(Number(count)))];
    for (const [file, letter] of letters.entries()) {
      if (letter !== ".") pieces.set(squareAt(file, 7 - row), letter);
    }
  }
  return pieces;
}

/**
 * A FEN's first field.
 * @param {Pieces} pieces
 */
export function placementOf(pieces) {
  const rows = [..."87654321"].map((rank) => [...FILES].map((file) => pieces.get(file + rank) ?? ".").join(""));
  return rows.join("/").replace(/\.+/g, (empty) => String(empty.length));
}
