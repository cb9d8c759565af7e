//! A board whose pieces a test moves, with a follower that watches it and a record of what that logs.

use shakmaty::{Bitboard, Board, Piece, Role, Square};

use crate::games::Record as _;
use crate::games::chess::follow::event::{Correction, Event};
use crate::games::chess::follow::play::Referee;
use crate::games::chess::follow::{Follower, Observation};
use crate::games::chess::record::Record;
use crate::games::chess::rules::{GameRecord, Position};
use crate::games::chess::see::grid::Orientation;
use crate::games::chess::see::learn::Learner;
use crate::games::chess::see::photo::{CellReading, Posterior};
use crate::games::chess::see::read::{CLASSES, Reading, class_of};
use crate::journal::Entry;

pub struct Table {
    pub follower: Follower,
    pub referee: Option<Referee>,
    pub record: Record,
    pub events: Vec<Event>,
    pub position: Position,
    pub board: Board,
    pub shown: [Option<usize>; 64],
    pub orientation: Orientation,
    pub always_empty: Bitboard,
    pub out_of_view: Bitboard,
    pub is_blurred: bool,
    /// A square whose piece is hard to see, and the chance that it reads as empty.
    pub faint: Option<(Square, f32)>,
    /// Squares on which the quick net sees a piece's side, and cannot tell its kind.
    pub faint_kinds: Bitboard,
    pub misread: Option<Misread>,
    /// Squares that stand wholly behind other pieces.
    pub hidden: Bitboard,
    /// A bishop is then the quick net's second choice for each, as it is on real boards.
    pub pawns_look_like_bishops: bool,
    /// How often the slow net has been asked.
    pub looks: usize,
    pub at: f64,
}

/// What the slow net takes a square for, and by how many nats.
#[derive(Clone, Copy)]
pub struct Misread {
    pub square: Square,
    pub as_piece: Option<Piece>,
    pub lead: f32,
}

impl Table {
    pub fn set_up(position: Position, orientation: Orientation) -> Self {
        let mut table = Self::unwatched(position.clone(), orientation);
        table.follower = Follower::new(Some(position), None, Learner::default());
        table.wait(2.0);
        table
    }

    pub fn unwatched(position: Position, orientation: Orientation) -> Self {
        Self {
            follower: Follower::new(None, None, Learner::default()),
            referee: None,
            record: Record::default(),
            events: Vec::new(),
            board: position.board().clone(),
            position,
            shown: [None; 64],
            orientation,
            always_empty: Bitboard::EMPTY,
            out_of_view: Bitboard::EMPTY,
            is_blurred: false,
            faint: None,
            faint_kinds: Bitboard::EMPTY,
            misread: None,
            hidden: Bitboard::EMPTY,
            pawns_look_like_bishops: false,
            looks: 0,
            at: 0.0,
        }
    }

    pub fn after(moves: &str) -> Self {
        let mut table = Self::set_up(Position::default(), Orientation::default());
        table.play(moves);
        table
    }

    pub fn from_fen(fen: &str) -> Self {
        Self::set_up(fen.parse().unwrap(), Orientation::default())
    }

    pub fn log(&mut self, mut events: Vec<Event>) {
        if let Some(referee) = &mut self.referee {
            events = referee.step(&mut self.follower, events, None, self.at);
        }
        for event in events {
            self.record.apply(&Entry::for_test(event.clone(), self.at)).unwrap();
            self.events.push(event);
        }
    }

    /// Lets the camera see the board for a while.
    pub fn wait(&mut self, seconds: f64) {
        let until = self.at + seconds;
        while self.at < until {
            let changes = Square::ALL.into_iter().filter_map(|square| {
                let class = class_of(self.board.piece_at(square).filter(|_| !self.always_empty.contains(square)));
                let mut logits = [0.0; CLASSES];
                if let Some((_, chance)) = self.faint.filter(|faint| faint.0 == square) {
                    logits[0] = 10.0 + (chance / (1.0 - chance)).ln();
                }
                logits[class] = 10.0;
                if let Some(pawn) = self.board.piece_at(square).filter(|piece| piece.role == Role::Pawn)
                    && self.pawns_look_like_bishops
                {
                    logits[class_of(Some(pawn.color.bishop()))] = 8.0;
                }
                if let Some(side) = self.board.color_at(square).filter(|_| self.faint_kinds.contains(square)) {
                    Role::ALL.into_iter().for_each(|role| logits[class_of(Some(role.of(side)))] = 10.0);
                }
                let cell = self.orientation.cell(square);
                (self.shown[cell].replace(class) != Some(class))
                    .then_some((cell, Reading { logits, embedding: Vec::new(), colour: None }))
            });
            let observation = Observation {
                readings: changes.collect(),
                obscured_cells: Bitboard::EMPTY,
                cells_out_of_view: self
                    .out_of_view
                    .into_iter()
                    .map(|square| Square::ALL[self.orientation.cell(square)])
                    .collect(),
                is_blurred: self.is_blurred,
                at: self.at,
                settled: false,
            };
            let events = self.follower.see(observation).into_iter().chain(self.follower.conclude()).collect();
            self.log(events);
            if self.follower.wanted_look().is_some() {
                self.looks += 1;
                let events = self.follower.look(self.cells()).into_iter().chain(self.follower.conclude()).collect();
                self.log(events);
            }
            if self.follower.take_whole_read() {
                self.follower.consider(&self.whole_reading(), self.cells());
            }
            self.at += 0.25;
        }
    }

    /// What the slow net makes of each cell: what stands there, but for the square that it misreads.
    fn cells(&self) -> Vec<CellReading> {
        let seen = |cell: usize| {
            let square = self.orientation.square(cell);
            let mut logits = [0.0; CLASSES];
            logits[class_of(self.board.piece_at(square))] = 16.0;
            if let Some(misread) = self.misread.filter(|misread| misread.square == square) {
                logits[class_of(misread.as_piece)] = 16.0 + misread.lead;
            }
            let reading = CellReading::from_quick_net(Reading { logits, embedding: Vec::new(), colour: None });
            CellReading { hidden: self.hidden.contains(square).into(), ..reading }
        };
        (0..64).map(seen).collect()
    }

    /// The board as it stands, or more likely with one square misread.
    pub fn whole_reading(&self) -> Posterior {
        let mut boards = vec![(0.0, self.board.clone())];
        if let Some(Misread { square, as_piece, lead }) = self.misread {
            let mut misread = self.board.clone();
            misread.discard_piece_at(square);
            as_piece.inspect(|&piece| misread.set_piece_at(square, piece));
            boards.push((-lead, misread));
        }
        Posterior::among(boards, self.orientation)
    }

    pub fn cover(&mut self, seconds: f64) {
        self.follower.see(Observation {
            readings: Vec::new(),
            obscured_cells: Bitboard::FULL,
            cells_out_of_view: Bitboard::EMPTY,
            is_blurred: false,
            at: self.at,
            settled: false,
        });
        self.at += seconds;
    }

    pub fn play_unseen(&mut self, moves: &str) {
        for text in moves.split_whitespace() {
            self.position = self.position.after(self.position.steps_typed_as(text)[0]);
        }
        self.board = self.position.board().clone();
    }

    pub fn play(&mut self, moves: &str) {
        for text in moves.split_whitespace() {
            self.play_unseen(text);
            self.wait(2.0);
        }
    }

    /// Hand actions, each left in view for `seconds`: `e2e4` moves a piece, `e4` removes one, `Qe8` adds one.
    pub fn handle(&mut self, actions: &str, seconds: f64) {
        for action in actions.split_whitespace() {
            let square = |start: usize| action[start..start + 2].parse::<Square>().unwrap();
            match action.len() {
                2 => self.board.discard_piece_at(square(0)),
                3 => self.board.set_piece_at(square(1), Piece::from_char(action.chars().next().unwrap()).unwrap()),
                _ => {
                    let piece = self.board.remove_piece_at(square(0)).unwrap();
                    self.board.set_piece_at(square(2), piece);
                }
            }
            self.wait(seconds);
        }
    }

    /// Puts the pieces home one at a time.
    pub fn tidy(&mut self, random: &mut fastrand::Rng) {
        let (start, mut squares) = (Board::new(), Square::ALL);
        random.shuffle(&mut squares);
        for home in squares {
            let Some(piece) = start.piece_at(home).filter(|&piece| self.board.piece_at(home) != Some(piece)) else {
                continue;
            };
            if let Some(stray) = (self.board.by_piece(piece) & !start.by_piece(piece)).first() {
                self.board.discard_piece_at(stray);
            }
            self.board.set_piece_at(home, piece);
            self.wait(0.75);
        }
        self.position = Position::default();
        self.board = start;
        self.wait(3.0);
    }

    pub fn correct(&mut self, correction: Correction) {
        let events = self.follower.correct(&correction).unwrap();
        self.log(events);
        self.wait(3.0);
    }

    pub fn games(&self) -> Vec<String> {
        let text = |game: &GameRecord| {
            let moves = game.moves.iter().map(|played| played.san.as_str());
            moves.chain(game.result.as_ref().map(|result| result.0.as_str())).collect::<Vec<_>>().join(" ")
        };
        self.record.games.iter().map(|game| text(game)).collect()
    }

    pub fn moves_ever_announced(&self) -> usize {
        self.events.iter().filter(|event| matches!(event, Event::Move { .. })).count()
    }

    pub fn doubts(&self) -> Vec<&str> {
        self.record.games[0].moves.iter().filter_map(|played| Some(played.doubt.as_ref()?.0.as_str())).collect()
    }
}

pub const ITALIAN: &str = "e4 e5 Nf3 Nc6 Bc4 Bc5";

pub fn random_moves(random: &mut fastrand::Rng, plies: usize) -> (String, Position) {
    random_moves_from(Position::default(), random, plies)
}

pub fn random_moves_from(mut position: Position, random: &mut fastrand::Rng, plies: usize) -> (String, Position) {
    let mut moves = Vec::new();
    while let Some(step) = random.choice(position.legal_steps()).filter(|_| moves.len() < plies) {
        moves.push(position.notation(step));
        position = position.after(step);
    }
    (moves.join(" "), position)
}
