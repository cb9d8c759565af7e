//! What holds for the log of every game.

use std::io::Write;

use anyhow::Result;

use super::*;
use crate::journal::{self, Log};

const SAMPLES: [(Kind, &str); 3] = [
    (Kind::Chess, include_str!("../../tests/logs/format-1-edited.jsonl")),
    (Kind::Set, include_str!("../../tests/logs/format-1-set.jsonl")),
    (Kind::Scrabble, include_str!("../../tests/logs/format-1-scrabble.jsonl")),
];

/// Continues a log as `watch` would. Gives its record, and what the file then holds.
struct Reopen<'a>(&'a [u8]);

impl Job for Reopen<'_> {
    type Output = Result<(String, Vec<u8>)>;

    fn run<G: Game>(self) -> Self::Output {
        let (mut file, mut record) = (tempfile::NamedTempFile::new()?, G::Record::default());
        file.write_all(self.0)?;
        Log::open(file.path(), G::NAME, |entry| record.apply(&entry).map(drop))?;
        journal::entries::<G::Event>(file.path(), G::NAME)?;
        Ok((record.export() + &record.card().to_string(), std::fs::read(file.path())?))
    }
}

#[test]
fn a_log_that_is_cut_anywhere_keeps_every_whole_line() {
    let mut random = fastrand::Rng::with_seed(6);
    for (game, log) in SAMPLES.map(|(game, log)| (game, log.as_bytes())) {
        let first = log.iter().position(|&byte| byte == b'\n').unwrap();
        for cut in (0..150).map(|_| random.usize(first..log.len())) {
            let whole = log[..=cut].iter().rposition(|&byte| byte == b'\n').unwrap() + 1;
            assert_eq!(
                game.run(Reopen(&log[..cut])).unwrap(),
                (game.run(Reopen(&log[..whole])).unwrap().0, log[..whole].into())
            );
        }
    }
}

#[test]
fn no_damage_to_a_log_breaks_its_reader() {
    for (game, log) in SAMPLES {
        crate::fuzz::mutants(&[log], |log| game.run(Reopen(log.as_bytes())).is_ok());
    }
}
