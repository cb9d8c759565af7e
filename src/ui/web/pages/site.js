// The public pages: all boards, one board, and the overlay for OBS.

import { fill, h, onArrows, reveal } from "/dom.js";
import { chessBoard, evaluation, moveList, otherGame, player, status, stepper } from "/cards.js";

const [, page, board] = location.pathname.split("/");
const query = new URLSearchParams(location.search);
const wants = (name, usually) => (query.has(name) ? !/^(0|no|off|false)$/i.test(query.get(name)) : usually);
const inRound = query.has("round") ? `?round=${Number(query.get("round"))}` : "";
/** Milliseconds. The server speaks every ten seconds. */
const SILENCE = 25_000;

const cards = new Map();
let event = { name: "Kibitz", rounds: [], boards: [] };
let flipped = wants("flip", false);
/** The ply being looked at, or null to follow the game. */
let chosen = null;

const [header, main] = [h("header"), h("main")];
document.body.className = page || "all";
fill(document.body, page !== "overlay" && header, main);

const sides = () => (flipped ? ["white", "black"] : ["black", "white"]);

function drawHeader() {
  const title = [event.name, event.round > 0 && `Round ${event.round}`, board && event.round > 0 && `Board ${board}`].filter(Boolean);
  document.title = title.join(" · ");
  const link = (round) => h(`a.button.${round === event.round ? "current" : ""}`, { href: round === event.rounds.at(-1) ? location.pathname : `?round=${round}` }, round);
  fill(header,
    h("h1", {}, h("a", { href: `/${inRound}` }, event.name), title.slice(1).map((part) => h("span", {}, part))),
    h("span.away", {}, "Reconnecting…"),
    h("nav", {}, event.rounds.length > 1 && event.rounds.map(link), !board && event.round > 0 && h("a.button", { href: `/games.pgn${inRound}`, download: true }, "PGN")));
}

function tile(card) {
  const plies = card.moves.length;
  return h("a.tile", { href: `/board/${card.board}${inRound}`, "data-board": card.board },
    h("div.caption", {}, h("span", {}, `Board ${card.board}`), evaluation(card), h("span.status", {}, status(card))),
    player(card, "black", plies), chessBoard(card, plies, false), player(card, "white", plies));
}

/** On a projector, as large as they can be with every board in view. */
function fitTiles() {
  const [count, height] = [cards.size, innerHeight - header.offsetHeight - 16];
  const widths = Array.from({ length: count }, (_, index) => Math.min((innerWidth - 32) / (index + 1), height / Math.ceil(count / (index + 1)) / 1.31) - 16);
  const width = Math.floor(innerWidth < 700 ? (innerWidth - 48) / Math.min(count, 2) : Math.max(180, ...widths));
  const rows = Math.ceil(count / Math.max(1, Math.floor((innerWidth - 16) / (width + 16))));
  main.style.setProperty("--tile", `${width}px`);
  main.style.setProperty("--across", Math.ceil(count / rows));
}

function step(by) {
  const plies = [...cards.values()][0]?.moves?.length ?? 0;
  const ply = Math.max(0, (chosen ?? plies) + by);
  chosen = ply < plies ? ply : null;
  draw([]);
}

function single(card) {
  const download = h("a.button", { href: `/game-${card.board}.${event.extension}${inRound}`, download: true }, event.extension.toUpperCase());
  const video = card.video && h("a.button", { href: "/video" }, "Video");
  if (!card.moves) {
    const { diagram, scores, story } = otherGame(card);
    return h("div.game", {}, h("section.table-side", {}, diagram), h("aside", {}, scores, story, h("div.controls", {}, download, video)));
  }
  const ply = Math.min(chosen ?? Infinity, card.moves.length);
  const [top, bottom] = sides().map((side) => player(card, side, ply));
  const flip = h("button.button", { onclick: () => ((flipped = !flipped), draw([])) }, "Flip");
  return h("div.game", {},
    h("section.table-side", {}, top, chessBoard(card, ply, flipped), bottom),
    h("aside", {}, h("div.controls", {}, stepper(step), flip, download, video), chosen === null && evaluation(card),
      moveList(card, ply, (wanted) => step(wanted - ply))));
}

function overlay(card) {
  const [names, diagram] = [wants("names", true), wants("diagram", true)];
  if (!card.moves) {
    const parts = otherGame(card);
    return h("div.stack", { style: { "--rows": names ? parts.scores[0].length + 1 : 0 } }, diagram && parts.diagram, names && parts.scores);
  }
  const [top, bottom] = sides().map((side) => names && player(card, side, card.moves.length));
  const judged = wants("evaluation", wants("eval", false));
  return h("div.stack", { style: { "--rows": 2 * names + judged } }, top, diagram && chessBoard(card, card.moves.length, flipped), bottom, judged && evaluation(card));
}

function draw(changed) {
  const [first] = cards.values();
  const isGrid = !page && event.round > 0;
  main.className = isGrid ? "tiles" : "";
  drawHeader();
  if (!first) {
    fill(main, page !== "overlay" && h("p.empty", {}, event.rounds.length ? "There is no game here in this round." : "Play has not begun."));
  } else if (isGrid) {
    const old = (number) => !changed.includes(number) && main.querySelector(`[data-board="${number}"]`);
    fill(main, event.boards.map((number) => old(number) || tile(cards.get(number))));
    fitTiles();
  } else {
    fill(main, page === "overlay" ? overlay(first) : single(first));
    reveal(main.querySelector(".moves, .story"));
  }
}

function connect() {
  const choice = new URLSearchParams([...new URLSearchParams(inRound), ...(board ? [["board", board]] : [])]);
  const socket = new WebSocket(`${location.origin.replace("http", "ws")}/live?${choice}`);
  const again = () => {
    clearTimeout(watchdog);
    socket.onclose = socket.onmessage = null;
    socket.close();
    document.body.classList.add("is-away");
    setTimeout(connect, 500 + 1500 * Math.random());
  };
  let watchdog = setTimeout(again, SILENCE);
  socket.onclose = again;
  socket.onmessage = ({ data }) => {
    clearTimeout(watchdog);
    watchdog = setTimeout(again, SILENCE);
    document.body.classList.remove("is-away");
    const message = JSON.parse(data);
    if (message.cards.length === 0 && JSON.stringify(message.event) === JSON.stringify(event)) return;
    chosen = message.event.round === event.round ? chosen : null;
    event = message.event;
    message.cards.forEach((card) => cards.set(card.board, card));
    [...cards.keys()].filter((number) => !event.boards.includes(number)).forEach((number) => cards.delete(number));
    draw(message.cards.map((card) => card.board));
  };
}

addEventListener("resize", fitTiles);
onArrows(step);
connect();
