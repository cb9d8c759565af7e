//! Following a game after a person has edited it, or after a restart.

use super::table::{ITALIAN, Table};
use crate::games::chess::follow::Follower;
use crate::games::chess::follow::event::{Change, Event};
use crate::games::chess::see::learn::Learner;

const MIDDLE_GAME: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5 c3 Nf6 d4 exd4 cxd4 Bb4+";
/// White overlooks the check, and both sides play on.
const ILLEGAL_RUN: &str = "a2a3 h7h6 h2h3 a7a6 g2g3 d7d6";
const PUTTING_BACK: &str = "d6d7 g3g2 a6a7 h3h2 h6h7 a3a2";

impl Table {
    fn edit(&mut self, change: Change) {
        self.log(vec![Event::Edit { back: 0, change }]);
        self.follower.edited(self.record.last_game());
        if !self.follower.is_over() {
            self.shown = [None; 64];
        }
    }

    fn cut(&mut self, ply: usize) {
        self.edit(Change::Moves { ply, moves: Vec::new() });
    }

    fn give_result(&mut self) {
        self.edit(Change::Result { result: Some("1-0".into()) });
    }

    fn restart(&mut self) {
        self.follower = Follower::new(None, self.record.last_game(), Learner::default());
        self.shown = [None; 64];
    }

    /// Lets the position stand, analyses, and sets up and begins the next game.
    fn analyse_and_play_again(&mut self) {
        self.wait(10.0);
        self.play("Bd2 Bxd2+ Nbxd2 d5 exd5 Nxd5");
        self.wait(10.0);
        assert_eq!(self.record.games.len(), 1);
        self.tidy(&mut fastrand::Rng::with_seed(1));
        self.play("d4 d5");
    }
}

#[test]
fn a_result_from_a_person_ends_the_game_until_the_pieces_are_set_up() {
    for restarts in [false, true] {
        let mut table = Table::after(MIDDLE_GAME);
        table.give_result();
        if restarts {
            table.restart();
        }
        table.analyse_and_play_again();
        assert_eq!(table.games(), [format!("{MIDDLE_GAME} 1-0"), "d4 d5".into()]);
    }
}

#[test]
fn a_result_ends_a_game_that_the_board_no_longer_shows() {
    let mut table = Table::after(MIDDLE_GAME);
    table.cut(3);
    table.wait(3.0);
    table.give_result();
    table.analyse_and_play_again();
    assert_eq!(table.games(), ["e4 e5 1-0", "d4 d5"]);
}

#[test]
fn a_result_that_is_withdrawn_lets_the_game_go_on() {
    let mut table = Table::after(ITALIAN);
    table.give_result();
    table.play("c3");
    table.edit(Change::Result { result: None });
    table.wait(2.0);
    table.play("Nf6");
    assert_eq!(table.games(), [format!("{ITALIAN} c3 Nf6")]);
}

#[test]
fn a_move_that_is_completed_as_an_edit_lands_is_found() {
    for (before, after) in [("c2c3", ""), ("c2", "Pc3"), ("", "c2c3")] {
        let mut table = Table::after(ITALIAN);
        table.handle(before, 0.0);
        table.edit(Change::Confirm { ply: 6, through: None });
        table.wait(0.5);
        table.handle(after, 0.0);
        table.wait(2.0);
        assert_eq!(table.games(), [format!("{ITALIAN} c3")], "{before}");
    }
}

#[test]
fn moves_that_were_cut_do_not_come_back() {
    for (cuts, kept) in [(&[6][..], "e4 e5 Nf3 Nc6 Bc4"), (&[5], "e4 e5 Nf3 Nc6"), (&[6, 5], "e4 e5 Nf3 Nc6")] {
        let mut table = Table::after(ITALIAN);
        for &ply in cuts {
            table.cut(ply);
        }
        table.wait(20.0);
        assert_eq!(table.games(), [kept]);
    }
}

#[test]
fn the_game_goes_on_after_illegal_play_whenever_the_cut_comes() {
    let putting_back = Vec::from_iter(PUTTING_BACK.split(' '));
    for put_back_first in 0..=putting_back.len() {
        let mut table = Table::after(MIDDLE_GAME);
        table.handle(ILLEGAL_RUN, 3.0);
        let (first, rest) = putting_back.split_at(put_back_first);
        table.handle(&first.join(" "), 0.0);
        table.cut(13);
        table.wait(10.0);
        table.handle(&rest.join(" "), 1.0);
        table.play("Bd2 Bxd2+");
        assert_eq!(table.games(), [format!("{MIDDLE_GAME} Bd2 Bxd2+")], "{put_back_first}");
    }
}

#[test]
fn moves_played_from_the_restored_position_before_the_cut_are_found() {
    let mut table = Table::after(MIDDLE_GAME);
    table.handle(ILLEGAL_RUN, 3.0);
    table.play_unseen("Bd2 O-O");
    table.cut(13);
    table.wait(3.0);
    assert_eq!(table.games(), [format!("{MIDDLE_GAME} Bd2 O-O")]);
    assert!(table.follower.doubtful_squares().is_empty());
}

#[test]
fn the_game_goes_on_after_the_camera_has_begun_another() {
    let mut table = Table::after(MIDDLE_GAME);
    table.cover(60.0);
    let restored = table.position.clone();
    table.play_unseen("Bd2 Bxd2+ Nbxd2 d5 exd5 Nxd5 Qb3 Nce7 O-O");
    table.wait(3.0);
    table.play("O-O Rfe1");
    assert_eq!(table.games(), [MIDDLE_GAME, "O-O Rfe1"]);

    table.record.games.pop();
    table.edit(Change::Confirm { ply: 12, through: None });
    table.wait(10.0);
    table.position = restored;
    table.play_unseen("");
    table.wait(3.0);
    table.play("Nc3 Nxe4");
    assert_eq!(table.games(), [format!("{MIDDLE_GAME} Nc3 Nxe4")]);
}
