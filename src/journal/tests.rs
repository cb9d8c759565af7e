use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use super::lock::Lock;
use super::*;
use crate::system::clock::{Clock, Now};

const START: &str =
    "{\"event\":\"start\",\"format\":1,\"game\":\"count\",\"time\":\"2026-01-01T00:00:00Z\",\"at\":0}\n";

#[derive(Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Count { to: u32 },
}

fn open(file: &Memory, clock: Clock) -> Result<(Log, Vec<Entry<Event>>)> {
    let mut entries = Vec::new();
    let log = Log::open(file.clone(), Path::new("log"), LogKind::of_game("count"), clock, |entry| {
        entries.push(entry);
        Ok(())
    })?;
    Ok((log, entries))
}

fn counts(file: &Memory) -> Vec<u32> {
    let entries = open(file, Clock::system()).unwrap().1;
    entries.iter().filter_map(Entry::game_event).map(|Event::Count { to }| *to).collect()
}

fn write(log: &mut Log, counts: &[u32]) -> Result<()> {
    let entries = log.stamp_as_one(counts.iter().map(|&to| Logged::Game(Event::Count { to })), 0.0);
    log.append(&entries)
}

fn line(fields: &str) -> String {
    format!("{{{fields},\"time\":\"2026-01-01T00:00:01Z\",\"at\":1}}\n")
}

#[test]
fn a_failed_write_leaves_the_log_as_it_was() {
    for share in [0.0, 0.1, 0.5, 0.9, 1.0] {
        let file = Memory::default();
        let mut log = open(&file, Clock::system()).unwrap().0;
        write(&mut log, &[1]).unwrap();
        let before = file.bytes.lock().clone();
        *file.failing.lock() = Some(share);
        assert!(write(&mut log, &[2, 3]).is_err());
        assert_eq!(*file.bytes.lock(), before);
        *file.failing.lock() = None;
        write(&mut log, &[4]).unwrap();
        assert_eq!(counts(&file), [1, 4]);
    }
}

#[test]
fn entries_that_count_as_one_are_all_there_or_all_gone_wherever_the_power_fails() {
    let file = Memory::default();
    let mut log = open(&file, Clock::system()).unwrap().0;
    let start = log.length() as usize;
    write(&mut log, &[1, 2, 3]).unwrap();
    let bytes = file.bytes.lock().clone();
    for cut in start..=bytes.len() {
        let torn = Memory::holding(&bytes[..cut]);
        write(&mut open(&torn, Clock::system()).unwrap().0, &[4]).unwrap();
        // Only the newline may be missing.
        assert_eq!(counts(&torn), if cut + 1 < bytes.len() { vec![4] } else { vec![1, 2, 3, 4] }, "cut at {cut}");
    }
}

#[test]
fn an_unknown_event_is_kept_and_a_damaged_known_one_is_refused() {
    let unknown = line(r#""event":"weather","rain":[1,2]"#);
    let text = [START, &unknown, "{\"event\":\"bare\"}\n", &line(r#""event":"count","to":7,"new":1"#)].concat();
    let file = Memory::holding(text.as_bytes());
    assert_eq!(counts(&file), [7]);
    assert_eq!(*file.bytes.lock(), text.as_bytes());
    let copied = serde_json::to_string(&open(&file, Clock::system()).unwrap().1[1]).unwrap();
    assert_eq!(copied + "\n", unknown.replace("\"at\":1", "\"at\":1.0"));

    let damaged = Memory::holding([START, &line(r#""event":"count","to":"x""#)].concat().as_bytes());
    assert!(open(&damaged, Clock::system()).err().unwrap().to_string().starts_with("line 2 of log is damaged"));
}

#[test]
fn an_entry_that_was_written_onto_a_torn_line_is_found() {
    let (first, second) = (line(r#""event":"count","to":1"#), line(r#""event":"count","to":2"#));
    for cut in 1..first.len() - 1 {
        assert_eq!(counts(&Memory::holding([START, &first[..cut], &second].concat().as_bytes())), [2], "cut at {cut}");
    }
}

#[test]
fn an_age_outlasts_a_jump_of_the_clock_and_a_restart() {
    for jump in [3600, -600] {
        let now =
            Arc::new(Mutex::new(Now { time: Timestamp::UNIX_EPOCH + SignedDuration::from_hours(9), steady: 0.0 }));
        let pass = |steady: f64, by_the_time_of_day: i64| {
            let mut now = now.lock();
            now.steady += steady;
            now.time += SignedDuration::from_secs(by_the_time_of_day);
        };
        let clock = Clock::new({
            let now = now.clone();
            move || *now.lock()
        });
        let file = Memory::default();
        let mut log = open(&file, clock.clone()).unwrap().0;
        write(&mut log, &[1]).unwrap();
        pass(10.0, 10 + jump);
        log.note_any_time_change(0.0).unwrap();
        // Another process has another steady clock.
        pass(-1000.0, 20);
        let (log, entries) = open(&file, clock).unwrap();
        assert_eq!(log.clock().age(&entries[1]), 30.0);
    }
}

#[test]
fn a_lock_keeps_out_a_second_writer_under_any_name_but_no_reader() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("log");
    let log = LockedFile::open(&path).unwrap();
    assert!(Lock::beside(&folder.path().join("./log")).unwrap().is_none());
    // Where locks are mandatory, as on Windows, a lock on the log itself would make reading fail.
    std::fs::File::open(&path).unwrap().try_lock().unwrap();
    drop(log);
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert!(Lock::beside(&path).unwrap().is_some());
}
