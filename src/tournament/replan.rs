//! Brings the rounds into line with the event file.

use super::note::{Note, Place};
use super::pairing_game::PairingGame;
use super::plan::{self, Pairing, Plan};
use super::rounds::{Round, Rounds};

/// The share of a name's letters that a mended spelling keeps. The names of two people seldom share as many.
const LIKE_NAMES: f64 = 0.7;

/// For a round that is starting. With no pairings, every board plays.
pub fn first_notes(number: u32, plan: &Plan) -> Vec<Note> {
    let mut planned = plan.rounds.get(&number).cloned().unwrap_or_default();
    if planned.pairings.is_empty() {
        planned.pairings = (1..=plan.setup.boards.len()).map(|board| (board, Pairing::default())).collect();
    }
    let mut notes = Vec::from_iter(planned.lichess.clone().map(|id| Note::Lichess { round: number, id }));
    notes.extend(changes(number, &Round::default(), &planned, plan.setup.boards.len()).into_iter().map(note));
    notes
}

/// What the file now says of the rounds that have started, and why any of that is not taken.
pub fn notes(rounds: &Rounds, plan: &Plan) -> (Vec<Note>, Vec<String>) {
    let mut notes = Vec::new();
    let mut refusals = Vec::new();
    for (&number, round) in &rounds.started {
        let Some(planned) = plan.rounds.get(&number) else { continue };
        let id = planned.lichess.clone().filter(|id| round.lichess.as_ref() != Some(id));
        notes.extend(id.map(|id| Note::Lichess { round: number, id }));
        let mut changes = changes(number, round, planned, plan.setup.boards.len());
        if rounds.current() != Some(number) {
            // The file may keep only some rows of an earlier round.
            changes.retain(|(_, listed)| listed.is_some());
        }
        // The file may now hold the next round's pairings, which must not rename games that have been played.
        let takes_a_game = |(place, listed): &(Place, Option<Pairing>)| {
            let begun = round.games.get(&place.board).filter(|own| own.has_begun());
            begun.is_some_and(|own| !listed.as_ref().is_some_and(|listed| may_amend(own, listed, round)))
        };
        if changes.iter().any(takes_a_game) {
            refusals.push(format!(
                "The new pairings would give round {number}'s games to other players, so they are not used. \
                 If they are the next round's, give them its number"
            ));
        } else {
            notes.extend(changes.into_iter().map(note));
        }
    }
    (notes, refusals)
}

fn note((place, pairing): (Place, Option<Pairing>)) -> Note {
    Note::Pairing { place, pairing }
}

/// None for a board that no longer has a game. A round with no rows at all is left as it is.
fn changes(number: u32, round: &Round, planned: &plan::Round, boards: usize) -> Vec<(Place, Option<Pairing>)> {
    let boards = (1..=boards).filter(|_| !planned.pairings.is_empty());
    let changed = boards.filter(|board| planned.pairings.get(board) != round.games.get(board).map(|own| &own.listed));
    changed.map(|board| (Place { round: number, board }, planned.pairings.get(&board).cloned())).collect()
}

/// Whether a row is of the same two players, as the file or the operator last named them.
fn may_amend(own: &PairingGame, new: &Pairing, round: &Round) -> bool {
    let others = round.games.values().map(|other| &other.listed).filter(|other| **other != own.listed);
    let elsewhere = Vec::from_iter(others.flat_map(|other| [&other.white, &other.black]));
    let is_alike = |old: &Option<String>, new: &Option<String>| match (old, new) {
        (Some(old), Some(new)) => {
            strsim::normalized_levenshtein(&old.to_lowercase(), &new.to_lowercase()) >= LIKE_NAMES
        }
        (old, _) => old.is_none(),
    };
    let is_brought_in =
        |old: &Option<String>, new: &Option<String>| new.is_some() && old != new && elsewhere.contains(&new);
    [&own.listed, &own.pairing].into_iter().any(|old| {
        let is_swapped = (&old.white, &old.black) == (&new.black, &new.white);
        let keeps_one = old.white == new.white || old.black == new.black;
        let keeps_both_nearly = is_alike(&old.white, &new.white) && is_alike(&old.black, &new.black);
        let brings_in = is_brought_in(&old.white, &new.white) || is_brought_in(&old.black, &new.black);
        is_swapped || (keeps_one || keeps_both_nearly) && !brings_in
    })
}
