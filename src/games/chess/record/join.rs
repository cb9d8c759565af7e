//! Finds the way from the end of one game into the next, where the camera lost a game and read it afresh.

use anyhow::{Context, Result};

use crate::games::chess::rules::{GameRecord, Position, Step, differences};

/// A longer gap has too many orders of its moves to guess, and takes too long to search.
const LONGEST_GAP: usize = 4;

pub struct Bridge {
    pub steps: Vec<Step>,
    /// Plies of the next game that the first has already.
    pub skipped: usize,
}

pub fn bridge(game: &GameRecord, next: &GameRecord) -> Result<Bridge> {
    let end = game.position();
    let overlap = (0..=next.moves.len()).find(|&plies| is_at(end, next, plies));
    if let Some(skipped) = overlap {
        return Ok(Bridge { steps: Vec::new(), skipped });
    }
    let steps = (1..=LONGEST_GAP).find_map(|plies| path(end, next, plies));
    let steps = steps
        .with_context(|| format!("the next game is over {LONGEST_GAP} plies away: type the missing moves first"))?;
    Ok(Bridge { steps, skipped: 0 })
}

/// A picture does not show whose turn it is, so a game with no moves fits either side.
fn is_at(position: &Position, game: &GameRecord, plies: usize) -> bool {
    let wanted = game.position_before(plies);
    position.board() == wanted.board() && (game.moves.is_empty() || position.turn() == wanted.turn())
}

/// So many legal plies that lead to the start of a game.
fn path(from: &Position, to: &GameRecord, plies: usize) -> Option<Vec<Step>> {
    if plies == 0 {
        return is_at(from, to, 0).then(Vec::new);
    }
    // A move changes two squares, and castling four.
    if differences(from.board(), to.start.board()).count() > 2 * plies + 2 {
        return None;
    }
    from.legal_steps().into_iter().find_map(|step| Some([vec![step], path(&from.after(step), to, plies - 1)?].concat()))
}
