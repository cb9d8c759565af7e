//! A table's threads, with a game whose observer and adviser fail on demand. Each frame shows a number, and the
//! game is the numbers that have been seen.

mod missed;

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use crossbeam_channel::{Receiver, Sender};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::*;
use crate::canvas::Canvas;
use crate::canvas::panel::Panel;
use crate::capture::pump::{self, FrameSender, Frames, Pace};
use crate::games::at_home::AtHome;
use crate::games::options::{NoCommands, NoOptions};
use crate::games::view::{self, Line, Request, Scene};
use crate::games::{Adviser, BoxedAdviser, Game, Kind, Observer, Record, Settings, Summary, Work, chess};
use crate::journal::{Entry, Memory};
use crate::system::clock::Clock;
use crate::vision::{Frame, Homography, Picture};

/// A frame that makes the observer panic.
const POISON: u8 = 255;
/// A frame that takes the observer far longer than a camera's frames are apart.
const SLOW: u8 = 254;
const SLOW_TIME: Duration = Duration::from_millis(150);

struct Counting;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
enum Event {
    Seen { number: u8 },
    Cleared,
    Hint,
}

#[derive(Clone, Default)]
struct Numbers {
    seen: Vec<u8>,
    hints: usize,
}

/// A repair that clears the record. It says when it has begun, and waits to be let go.
#[derive(Serialize, Deserialize)]
struct Clear {
    #[serde(skip)]
    pause: Option<(Sender<()>, Receiver<()>)>,
}

#[derive(Default)]
struct Counter {
    last: Option<u8>,
}

#[derive(Default)]
struct Nothing;

impl Record<Event> for Numbers {
    const EXTENSION: &str = "txt";
    type Repair = Clear;

    fn apply(&mut self, entry: &Entry<Event>) -> Result<Option<String>> {
        match entry.game_event() {
            Some(Event::Seen { number }) => self.seen.push(*number),
            Some(Event::Cleared) => self.seen.clear(),
            Some(Event::Hint) => self.hints += 1,
            None => return Ok(None),
        }
        Ok(Some(String::new()))
    }

    fn summaries(&self) -> Vec<Summary> {
        Vec::new()
    }

    fn export(&self) -> String {
        format!("{:?}", self.seen)
    }

    fn card(&self) -> serde_json::Value {
        self.export().into()
    }

    fn repair(&self, Clear { pause }: &Clear, _: &Path) -> Result<Vec<Event>> {
        if let Some((begun, let_go)) = pause {
            begun.send(())?;
            let _ = let_go.recv();
        }
        Ok(vec![Event::Cleared])
    }

    fn has_same_last_game(&self, before: &Self) -> bool {
        self.seen == before.seen
    }
}

impl Observer for Counter {
    type Event = Event;
    type Correction = u8;
    type Sight = ();

    fn observe(&mut self, frame: &Frame) -> Result<Vec<Event>> {
        let number = frame.picture().bgr[0];
        assert_ne!(number, POISON);
        if number == SLOW {
            std::thread::sleep(SLOW_TIME);
        }
        self.correct(number)
    }

    fn correct(&mut self, number: u8) -> Result<Vec<Event>> {
        Ok(Vec::from_iter((self.last.replace(number) != Some(number)).then_some(Event::Seen { number })))
    }

    fn finish(&mut self) -> Result<Vec<Event>> {
        Ok(Vec::new())
    }

    fn sight(&self) {}

    fn trouble((): &()) -> Option<&str> {
        None
    }

    fn work(&self) -> Work {
        Work::default()
    }
}

impl view::View for Nothing {
    type Record = Numbers;
    type Sight = ();
    type Correction = u8;
    const KEYS: &[(&str, &str)] = &[];

    fn press(&mut self, _: char, _: &Scene<Self>) -> Option<Request<u8>> {
        None
    }

    fn draw_on_table(&self, _: &mut Canvas, _: &Homography, _: &Scene<Self>) {}

    fn draw_panel(&self, _: &mut Panel, _: f64, _: &Scene<Self>) {}

    fn found_lines(_: &Self::Sight) -> Vec<Vec<glam::DVec2>> {
        Vec::new()
    }

    fn last_move(_: &Self::Record) -> Option<String> {
        None
    }

    fn status(&self, _: &Scene<Self>) -> Line {
        Line::Idle(String::new())
    }
}

impl Game for Counting {
    const NAME: &str = "counting";
    const USUAL_PACE: crate::games::UsualPace = crate::games::UsualPace { seconds: 1.0, events: &[] };
    const DEMO: &[u8] = &[];
    const PAGE_SCRIPTS: &[(&str, &str)] = &[];
    const AT_HOME: AtHome = Kind::DEFAULT.at_home();
    type Event = Event;
    type Correction = u8;
    type Sight = ();
    type Observer = Counter;
    type Record = Numbers;
    type View = Nothing;
    type Reader = <chess::Chess as Game>::Reader;
    type WatchOptions = NoOptions;
    type ReadOptions = NoOptions;
    type EvalOptions = NoOptions;
    type DoctorOptions = NoOptions;
    type Commands = NoCommands;

    fn observer(_: &Settings<NoOptions>) -> Result<Counter> {
        Ok(Counter::default())
    }

    fn adviser(_: &Settings<NoOptions>) -> Result<BoxedAdviser<Self>> {
        bail!("each test brings its own")
    }

    fn reader(_: &Settings<NoOptions>) -> Result<Self::Reader> {
        bail!("it has no photos")
    }

    fn resume(counter: &mut Counter, record: &Numbers) -> Result<Vec<Event>> {
        counter.last = record.seen.last().copied();
        Ok(Vec::new())
    }

    fn advise_on(_: Value, _: &Self::ReadOptions) -> Result<Value> {
        anyhow::bail!("it has no photos")
    }

    fn forget_start(_: &mut NoOptions) {}
}

struct Rig {
    table: Arc<Table<Counting>>,
    frames: FrameSender,
    file: Memory,
}

/// The deadline only keeps a broken build from hanging.
fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !holds() {
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

impl Rig {
    fn start(pace: Pace, adviser: Option<BoxedAdviser<Counting>>) -> Self {
        Self::with(pump::queue("numbers".into(), pace), adviser, None)
    }

    fn with(
        (sender, frames): (FrameSender, Frames),
        adviser: Option<BoxedAdviser<Counting>>,
        shots: Option<Sender<Shot<Counting>>>,
    ) -> Self {
        let file = Memory::default();
        let recorder = Recorder::open_in(file.clone(), "log".as_ref(), Clock::system()).unwrap();
        let (observer, settings) = Default::default();
        let camera = Camera { frames, observer, settings, resume_at: 0.0, lingers: false, shares_cores: true, shots };
        Self {
            table: Table::start(Parts { recorder, camera: Some(camera), adviser, wants_hints: true }),
            frames: sender,
            file,
        }
    }

    fn send(&self, number: u8) {
        let picture = Picture { width: 1, height: 1, bgr: vec![number; 3] };
        self.frames.send(Frame { image: Arc::new(picture.into()), at: 0.0, settled: false });
    }

    /// Keeps the number before the camera until the record is as wanted.
    fn show(&self, number: u8, wanted: &[u8]) {
        wait_until(&format!("{wanted:?}"), || {
            self.send(number);
            self.table.status().record.seen == wanted
        });
    }

    fn trouble(&self) -> String {
        self.table.health().unwrap().trouble.unwrap_or_default()
    }

    fn on_disk(&self) -> Vec<u8> {
        let file = Memory::holding(&self.file.bytes.lock());
        Recorder::<Counting>::open_in(file, "log".as_ref(), Clock::system()).unwrap().record().seen.clone()
    }

    fn fill_disk(&self, is_full: bool) {
        *self.file.failing.lock() = is_full.then_some(0.5);
    }
}

#[test]
fn a_panic_is_shown_while_it_lasts_and_no_move_is_lost_or_repeated() {
    let rig = Rig::start(Pace::RealTime, None);
    rig.show(1, &[1]);
    rig.send(POISON);
    wait_until("the alarm", || rig.trouble().contains("Kibitz failed inside"));
    wait_until("the all-clear", || {
        rig.send(1);
        rig.trouble().is_empty()
    });
    rig.show(2, &[1, 2]);
    rig.table.stop();
    assert!(rig.table.finish().recorded.is_ok());
    assert_eq!(rig.on_disk(), [1, 2]);
}

#[test]
fn a_recording_goes_on_past_a_bad_frame_and_is_given_up_if_all_are_bad() {
    let outcome = |numbers: &[u8]| {
        let rig = Rig::start(Pace::EveryFrame, None);
        for &number in numbers {
            rig.send(number);
        }
        drop(rig.frames);
        (rig.table.finish().observed.is_ok(), rig.table.status().record.seen.clone())
    };
    assert_eq!(outcome(&[1, 2, POISON, 2, 3]), (true, vec![1, 2, 3]));
    assert_eq!(outcome(&[&[1], &[POISON; 12][..], &[2]].concat()), (false, vec![1]));
}

#[test]
fn a_full_disk_keeps_what_is_seen_and_refuses_what_is_asked() {
    let rig = Rig::start(Pace::RealTime, None);
    rig.show(1, &[1]);
    rig.fill_disk(true);
    rig.show(2, &[1, 2]);
    assert!(rig.trouble().contains("cannot write log"));
    assert!(rig.table.command(Command::Repair(Clear { pause: None })).is_err());
    assert!(rig.table.command(Command::Correct { correction: 3, revision: None }).is_err());
    assert_eq!(rig.on_disk(), [1]);
    // The observer has been put back, or it would take this number for one that is logged.
    rig.show(3, &[1, 2, 3]);
    rig.fill_disk(false);
    wait_until("the all-clear", || rig.trouble().is_empty());
    assert_eq!(rig.on_disk(), [1, 2, 3]);
}

#[test]
fn a_slow_repair_holds_up_no_frame_and_the_observer_goes_on_from_it() {
    let rig = Rig::start(Pace::RealTime, None);
    let ((begun, has_begun), (let_go, is_let_go)) = (crossbeam_channel::unbounded(), crossbeam_channel::unbounded());
    std::thread::scope(|scope| {
        let repair = scope.spawn(|| rig.table.command(Command::Repair(Clear { pause: Some((begun, is_let_go)) })));
        has_begun.recv().unwrap();
        rig.show(1, &[1]);
        drop::<Sender<()>>(let_go);
        repair.join().unwrap().unwrap();
    });
    assert_eq!(has_begun.try_iter().count(), 1, "it was worked out once more, for the record with the move");
    rig.show(1, &[1]);
}

#[test]
fn a_correction_that_is_sent_twice_is_taken_once() {
    let rig = Rig::start(Pace::RealTime, None);
    let revision = Some(rig.table.status().revision);
    let answers = [1, 2].map(|correction| rig.table.correct(correction, revision).unwrap());
    assert_eq!(answers.map(|answer| answer.recv().unwrap().is_ok()), [true, false]);
    assert_eq!(rig.on_disk(), [1]);
}

#[test]
fn an_adviser_that_fails_is_tried_until_it_works() {
    struct Flaky(Arc<(AtomicBool, AtomicUsize)>);
    impl Adviser<Numbers, Event> for Flaky {
        fn advise(&mut self, _: &Numbers) -> Result<Option<Event>> {
            let (works, tries) = &*self.0;
            tries.fetch_add(1, Ordering::Relaxed);
            assert!(works.load(Ordering::Relaxed));
            Ok(Some(Event::Hint))
        }
    }
    let state = Arc::new((AtomicBool::new(false), AtomicUsize::new(0)));
    let rig = Rig::start(Pace::RealTime, Some(Box::new(Flaky(state.clone()))));
    wait_until("three failures", || state.1.load(Ordering::Relaxed) >= 3);
    assert_eq!(rig.table.notices(), ["Kibitz failed inside"]);
    state.0.store(true, Ordering::Relaxed);
    wait_until("the hint", || rig.table.status().record.hints == 1);
    assert!(rig.table.notices().is_empty());
}
