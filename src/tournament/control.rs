//! The operator's view of a tournament, and the operator's orders.

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use jiff::Timestamp;
use parking_lot::Mutex;
use serde_json::{Value, json};

use super::Handles;
use super::desk::Note;
use super::hub::Hub;
use super::plan::Setup;
use super::sheet::Sheet;
use crate::games::chess::record::edit::{self, Edit, Order};
use crate::games::chess::rules::{Ending, Position};
use crate::ui::web::console::{self, Action, Console, Request};

pub struct Control {
    pub hub: Arc<Mutex<Hub>>,
    pub boards: Handles,
    pub setup: Setup,
}

/// With every move of its game, the illegal ones too.
fn card(hub: &Hub, sheet: &Sheet) -> Value {
    let (tape, game) = (&hub.live.tapes[sheet.board - 1], sheet.game().map(|game| &**game));
    let mut card = console::with_doubts(sheet.card(game.map_or(0, |game| game.moves.len())), game);
    let later = game.and_then(|game| tape.record.games.iter().find(|other| other.began > game.began));
    card["published"] = sheet.plies.into();
    card["alerts"] = json!(Vec::from_iter(sheet.alert(tape)));
    card["may_adopt"] = (sheet.rival(tape).is_some() || sheet.take.as_ref().is_some_and(|take| take.is_held)).into();
    card["may_join"] = later.is_some_and(|later| later.start != Position::default()).into();
    card
}

impl Console for Control {
    fn state(&self, round: Option<u32>) -> Value {
        let healths = Vec::from_iter(self.boards.iter().map(|(board, handle)| (*board, handle.health())));
        let hub = self.hub.lock();
        let (current, next) = (hub.live.desk.current(), hub.next_round());
        let shown = round.or(current);
        let is_unfinished = |sheet: &Sheet| sheet.result.is_none() && sheet.plies > 0 && shown == current;
        let sheets = hub.live.desk.rounds.keys().rev().flat_map(|&round| hub.live_sheets(round));
        let sheets = sheets.filter(|sheet| Some(sheet.round) == shown || is_unfinished(sheet));
        json!({
            "name": self.setup.name,
            "delay": self.setup.delay,
            "round": shown,
            "current": current,
            "rounds": Vec::from_iter(hub.live.desk.rounds.keys()),
            "next": {"round": next, "pairings": hub.plan.rounds.get(&next).map_or(0, |round| round.pairings.len())},
            "notices": Vec::from_iter(hub.notices.values().flatten()),
            "cameras": serde_json::Map::from_iter(healths.into_iter().map(|(board, health)| (board.to_string(), json!(health)))),
            "cards": Vec::from_iter(sheets.map(|sheet| card(&hub, &sheet))),
        })
    }

    fn carry_out(&self, Request { round, board, mut shown, action }: Request) -> Result<()> {
        let mut hub = self.hub.lock();
        if let Action::StartRound = action {
            return hub.start_round(round);
        }
        let sheet = hub.live_sheets(round).into_iter().find(|sheet| sheet.board == board);
        let (sheet, tape) =
            (sheet.with_context(|| format!("round {round} has no game on board {board}"))?, &hub.live.tapes[board - 1]);
        let own = sheet
            .game()
            .and_then(|game| tape.record.games.iter().rev().enumerate().find(|(_, other)| other.began == game.began));
        let order = match (action, sheet.rival(tape), own) {
            (Action::Game(Order::Names { white, black }), ..) => {
                return hub.note(vec![Note::Names {
                    round,
                    board,
                    white: edit::name(&white)?,
                    black: edit::name(&black)?,
                }]);
            }
            (Action::Game(Order::Result { result }), ..) => {
                result.as_deref().map(|result| Ending::Person.with(result)).transpose()?;
                let is_seen = result.is_none() && own.is_some_and(|(_, game)| game.result.is_some());
                hub.note(vec![Note::Result {
                    round,
                    board,
                    result,
                    plies: shown.len().min(sheet.game().map_or(0, |game| game.moves.len())),
                }])?;
                if !is_seen {
                    return Ok(());
                }
                Order::Result { result: None }
            }
            (Action::Game(Order::Split { .. }), ..) => bail!("a pairing has one game: cut its moves instead"),
            (Action::Game(order), ..) => order,
            (_, Some(rival), _) => {
                let began = rival.game.began;
                return hub.note(vec![Note::Adopt { round, board, began }]);
            }
            // A game that is held follows the camera again after any edit, even one that changes nothing.
            (_, _, Some((_, game))) => {
                shown = game.moves.iter().map(|played| played.step.to_string()).collect();
                Order::Cut { ply: shown.len() + 1 }
            }
            _ => bail!("there is no other game on this board"),
        };
        let games = &hub.live.tapes[board - 1].record.games;
        let back = match sheet.game() {
            Some(game) => games.iter().rev().position(|other| other.began == game.began),
            None => games.last().filter(|game| game.moves.is_empty()).map(|_| 0),
        };
        let back = back
            .or(matches!(order, Order::Position { .. }).then_some(0))
            .context("the camera has no such game: set the position first")?;
        // The board tells the hub of the edit before it answers.
        drop(hub);
        self.boards.get(&board).context("there is no such board")?.edit(Edit { back, shown, order })
    }

    fn camera(&self, board: usize) -> Result<Vec<u8>> {
        self.boards.get(&board).context("there is no such board")?.picture()
    }

    fn picture(&self, board: usize, seen: Timestamp) -> Result<Vec<u8>> {
        console::logged_picture(&super::board_log(&self.setup, board), seen)
    }

    fn export(&self, round: Option<u32>) -> String {
        let hub = self.hub.lock();
        round
            .or(hub.live.desk.current())
            .iter()
            .flat_map(|&round| hub.live_sheets(round))
            .map(|sheet| sheet.pgn(&self.setup))
            .collect()
    }
}
