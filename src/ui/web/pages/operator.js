// The operator's page, for a tournament or for a log under review.

import { fill, h, onArrows, reveal } from "/dom.js";
import { chessBoard, moveList, moveNumber, player, resultText, status, stepper } from "/cards.js";

// The token is kept for this tab alone, and taken off the address so that a projector does not show it.
function takeToken() {
  if (location.hash.length > 1) sessionStorage.token = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
}
takeToken();
addEventListener("hashchange", takeToken);

const query = new URLSearchParams(location.search);
const inRound = query.has("round") ? `?round=${Number(query.get("round"))}` : "";
const opened = Number(query.get("board"));

const [header, notices, main, refusal] = [h("header"), h("div.notices"), h("main"), h("p.alert.refusal", { role: "alert" })];
fill(document.body, header, notices, main, refusal);

let state = null;
/** The ply being looked at, or null to follow the game. */
let chosen = null;

async function ask(path, body) {
  const method = body ? "POST" : "GET";
  const response = await fetch(`/operator/${path}`, { method, body: body && JSON.stringify(body), headers: { Authorization: `Bearer ${sessionStorage.token}` } });
  if (!response.ok) throw new Error(await response.text());
  return response;
}

async function order(action, more = {}, question = null) {
  if (question && !confirm(question)) return;
  const card = openCard();
  try {
    await ask("order", { action, round: card?.round ?? 0, board: card?.board ?? 0, shown: card?.moves.map((move) => move.uci) ?? [], ...more });
    fill(refusal);
    await refresh();
    return true;
  } catch (error) {
    fill(refusal, error.message);
  }
}

/** Pictures need the token too, so they are fetched and not linked. */
const pictures = new Map();
function picture(path) {
  if (!pictures.has(path)) load(path, pictures.set(path, h("img.photo", { alt: "" })).get(path));
  return h("div.frame", {}, pictures.get(path));
}

async function load(path, image) {
  const blob = await ask(path).then((response) => response.blob()).catch(() => null);
  if (blob) {
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(blob);
  }
}

async function download() {
  const href = URL.createObjectURL(await (await ask(`games.pgn${inRound}`)).blob());
  h("a", { href, download: "games.pgn" }).click();
}

const button = (text, onclick, kind = "") => h(`button.button.${kind}`, { type: "button", onclick }, text);
const cardOf = (board) => state.cards.find((card) => card.board === board && (state.review || card.round === state.round));
const openCard = () => cardOf(opened);
const doubts = (card) => card.sightings.flatMap((sighting, index) => (sighting.doubt ? [index + 1] : []));
const title = (card) => (state.review ? `Game ${card.board}` : card.round === state.round ? `Board ${card.board}` : `Round ${card.round}, board ${card.board}`);

function alerts(card) {
  const count = card.unchecked;
  return [...(card.alerts ?? []), state.cameras?.[card.board]?.trouble, count > 0 && `${count} ${count > 1 ? "moves" : "move"} to check`].filter(Boolean);
}

/** Each part is drawn again only when what it shows has changed, so that typing and clicking are not disturbed. */
const parts = new Map();
function part(name, facts, draw) {
  const key = JSON.stringify(facts);
  if (parts.get(name)?.key !== key) parts.set(name, { key, element: draw() });
  return parts.get(name).element;
}

function place(parent, ...children) {
  const wanted = children.flat().filter(Boolean);
  [...parent.children].filter((child) => !wanted.includes(child)).forEach((child) => child.remove());
  wanted.forEach((child, index) => parent.children[index] === child || parent.insertBefore(child, parent.children[index] ?? null));
  return parent;
}

function camera(board) {
  const health = state.cameras?.[board];
  if (!health) return [];
  const dropped = `${((100 * health.dropped) / Math.max(health.frames, 1)).toFixed(1)}% dropped`;
  const line = fill(part(`health ${board}`, 0, () => h("div.health")), `${health.source} · ${Math.round(health.rate)} frames a second · ${dropped}`);
  return [part(`camera ${board}`, 0, () => picture(`camera/${board}`)), line];
}

function drawHeader() {
  const { name, review, round, rounds, current, next, delay } = state;
  const start = (number, question) => () => order("start_round", { round: number }, question);
  const pairings = next?.pairings ? `${next.pairings} pairings are ready.` : "It has no pairings yet.";
  document.title = `${name} · ${review ? "Review" : "Operator"}`;
  fill(header,
    h("h1", {}, h("a", { href: `/operator${round === current ? "" : inRound}` }, name), round && h("span", {}, `Round ${round}`), delay > 0 && h("span", {}, `${delay} s delay`)),
    h("nav", {},
      opened > 0 && h("a.button", { href: "/operator" }, review ? "All games" : "All boards"),
      !opened && rounds?.length > 1 && rounds.map((number) => h(`a.button.${number === round ? "current" : ""}`, { href: number === current ? "/operator" : `?round=${number}` }, number)),
      button("Export PGN", download),
      !opened && current && button("Restart round", start(current, `Start round ${current} again? Games that have begun will count as warm-ups.`)),
      !opened && next && button(`Start round ${next.round}`, start(next.round, `Start round ${next.round}? ${pairings}`), "main")));
  return header;
}

function station(card) {
  const [list, name] = [alerts(card), `${card.round} ${card.board}`];
  const isPlaying = "moves" in card;
  const href = isPlaying && `?board=${card.board}${state.review ? "" : `&round=${card.round}`}`;
  const tile = part(`station ${name}`, [list.length > 0, href], () => h(`a.station.${list.length ? "urgent" : ""}`, { href }));
  return place(tile,
    part(`caption ${name}`, card, () => h("div.caption", {}, h("span", {}, title(card)), h("span.status", {}, isPlaying ? status(card) : "No game"))),
    state.review ? part(`diagram ${name}`, card, () => chessBoard(card, card.moves.length, false)) : card.round === state.round && camera(card.board),
    part(`facts ${name}`, [card, list], () => h("div", {}, isPlaying && ["white", "black"].map((side) => player(card, side, card.moves.length)), list.map((text) => h("p.alert", {}, text)))));
}

function overview() {
  const idle = Object.keys(state.cameras ?? {}).map(Number).filter((board) => !cardOf(board)).map((board) => ({ board, round: state.round }));
  const urgency = (card) => (state.review ? 0 : 2 * (card.alerts?.length ?? 0) + Math.min(alerts(card).length, 1));
  const cards = [...state.cards, ...idle].sort((a, b) => urgency(b) - urgency(a) || a.board - b.board);
  return cards.length ? place(part("desk", 0, () => h("div.desk")), cards.map(station)) : h("p.empty", {}, "No game began in this log.");
}

/** `send` takes the fields' values, and says whether they were accepted. */
function form(fields, label, send) {
  const inputs = fields.map(([placeholder, value]) => h("input", { placeholder, "aria-label": placeholder, value, autocapitalize: "off", autocomplete: "off" }));
  const onsubmit = async (event) => {
    event.preventDefault();
    if (await send(...inputs.map((input) => input.value))) event.target.reset();
  };
  return h("form", { onsubmit }, inputs, h("button.button", {}, label));
}

const currentPly = () => Math.min(chosen ?? Infinity, openCard()?.moves.length ?? 0);

function step(by) {
  const ply = Math.max(0, currentPly() + by);
  chosen = ply < openCard()?.moves.length ? ply : null;
  draw();
}

function moveBox(card, ply) {
  const [move, sighting] = [card.moves[ply - 1], card.sightings[ply - 1]];
  const figure = (caption, seen) => h("figure", {}, picture(`picture/${card.board}/${seen}`), h("figcaption", {}, caption));
  const name = move && `${moveNumber(card, ply)} ${move.san}`;
  return h("div.box", {},
    h("h2", {}, name ?? "The start"),
    sighting?.doubt && h("p.alert", {}, `Check it: ${sighting.doubt}`),
    move && h("div.pair", {}, figure("Before", card.sightings[ply - 2]?.seen ?? card.began), figure("After", sighting.seen)),
    h("div.controls", {},
      sighting?.doubt && button("It is right", () => order("confirm", { ply }), "main"),
      move && button("Remove from here", () => order("cut", { ply }, `Remove ${name} and all that follows?`)),
      state.review && ply > 1 && button("New game from here", () => order("split", { ply }))));
}

function gameBox(card) {
  const result = (text) => button(resultText(text), () => order("result", { result: text, ...(state.review ? {} : { shown: card.moves.slice(0, currentPly()).map((move) => move.uci) }) },
    !state.review && currentPly() < card.moves.length && "End the game at the move that is shown, and leave out those after it?"), card.result === text ? "current" : "");
  return h("div.box", {},
    h("h2", {}, "Result"),
    h("div.controls", {}, ["1-0", "1/2-1/2", "0-1"].map(result), card.result && button("No result", () => order("result", { result: null }))),
    h("div.controls", {},
      card.may_join && button("Join with the next game", () => order("join")),
      card.may_adopt && button("Follow the board", () => order("adopt", {}, "Publish the game that is on the board now, in place of this one?"))));
}

function repair(card) {
  const ply = currentPly();
  const nextDoubt = () => step((doubts(card).find((other) => other > ply) ?? doubts(card)[0]) - ply);
  const column = (name, ...children) => place(part(name, 0, () => h("section")), ...children);
  const typed = (offset) => (text) => order("move", { ply: currentPly() + offset, text });
  return place(part("repair", 0, () => h("div.repair")),
    column("left",
      part("diagram", [card, ply], () => h("div.table-side", {}, player(card, "black", ply), chessBoard(card, ply, false), player(card, "white", ply))),
      camera(card.board)),
    column("middle",
      part("alerts", alerts(card), () => h("div", {}, h("h2", {}, title(card)), alerts(card).map((text) => h("p.alert", {}, text)))),
      part("steps", [doubts(card), ply], () => h("div.controls", {}, stepper(step), card.unchecked > 0 && button("Next doubt", nextDoubt, "main"))),
      part("moves", [card, ply], () => (queueMicrotask(() => reveal(main.querySelector(".moves"))), moveList(card, ply, (wanted) => step(wanted - ply))))),
    column("right",
      part("move", [card.moves[ply - 1], card.sightings[ply - 1], ply], () => moveBox(card, ply)),
      // Typing pins the move, so that one played meanwhile is not corrected in its place.
      part("typing", 0, () => h("div.box", { onfocusin: () => (chosen = currentPly()) },
        form([["The right move, as in Nf3"]], "Replace", typed(0)), form([["A move that was missed"]], "Add after", typed(1)))),
      part("game", card, () => gameBox(card)),
      part("names", [card.white, card.black], () => h("div.box", {}, h("h2", {}, "Names and position"),
        form([["White", card.white], ["Black", card.black]], "Rename", (white, black) => order("names", { white, black })),
        !state.review && form([["FEN"]], "Set position", (fen) => order("position", { fen }, "The published game will begin afresh from this position. Go on?"))))));
}

function draw() {
  part("header", [state.name, state.round, state.rounds, state.next], drawHeader);
  fill(notices, (state.notices ?? []).map((text) => h("p.alert", {}, text)));
  place(main, openCard() ? repair(openCard()) : overview());
}

async function refresh() {
  const isFirst = !state;
  state = await (await ask(`state${inRound}`)).json();
  chosen = isFirst && openCard() ? doubts(openCard())[0] ?? null : chosen;
  draw();
}

async function keepCurrent() {
  try {
    await refresh();
    await Promise.all([...pictures].filter(([path, image]) => path.startsWith("camera") && image.isConnected).map((entry) => load(...entry)));
  } catch (error) {
    fill(notices, h("p.alert", {}, error instanceof TypeError ? "Kibitz cannot be reached. Trying again…" : error.message));
  }
  setTimeout(keepCurrent, opened ? 400 : 1000);
}

onArrows(step);
keepCurrent();
