//! A game as JSON for the pages.

use serde_json::{Value, json};

use crate::games::chess::rules::{GameRecord, Played, Position};

pub fn with_moves(start: &Position, moves: &[Played]) -> Value {
    let entry = |played: &Played| {
        let seconds = played.seconds.map(f64::round);
        json!({"san": played.san, "uci": played.step.to_string(), "fen": played.after.to_string(), "seconds": seconds})
    };
    json!({"game": "chess", "start": start.to_string(), "moves": Vec::from_iter(moves.iter().map(entry))})
}

pub fn of(game: &GameRecord) -> Value {
    let mut card = with_moves(&game.start, &game.moves);
    (card["white"], card["black"]) = (json!(game.white), json!(game.black));
    card["result"] = json!(game.result.as_ref().map(|(result, _)| result));
    card
}
