//! The whole watcher, on odd frames.

use std::sync::Arc;

use crate::capture::{Capture, Captured, Source};
use crate::games::chess::Chess;
use crate::games::chess::follow::event::{Correction, Event};
use crate::games::chess::follow::watch::Watcher;
use crate::games::{Game, Observer, Settings};
use crate::vision::{Frame, Picture};

/// Shows a picture at some width for three seconds, and returns the number of games begun.
fn show(watcher: &mut Watcher, clock: &mut f64, picture: &Picture, width: usize) -> usize {
    let image = Arc::new(picture.with_width(width).unwrap().into());
    let mut events = Vec::new();
    for _ in 0..12 {
        events.extend(watcher.observe(&Frame { image: Arc::clone(&image), at: *clock, settled: false }).unwrap());
        *clock += 0.25;
    }
    events.iter().filter(|event| matches!(event, Event::Game { .. })).count()
}

#[test]
fn a_game_outlasts_frames_of_other_sizes() {
    let mut capture = Capture::open(Source::named(Some("demo".as_ref()), Chess::DEMO).unwrap()).unwrap();
    let Captured::Frame(first) = capture.next().unwrap() else { panic!("the demo has no frame") };
    let picture = first.picture();
    let mut watcher = Watcher::open(&Settings::default()).unwrap();
    let mut clock = 0.0;
    assert_eq!(show(&mut watcher, &mut clock, &picture, 960), 1);
    for (width, has_board) in [(32, false), (2, false), (800, true), (960, true)] {
        assert_eq!(show(&mut watcher, &mut clock, &picture, width), 0);
        assert_eq!(watcher.sight().grid.is_some(), has_board, "{width}");
    }

    let corners = watcher.sight().grid.unwrap().corners(8).map(Into::into);
    watcher.correct(Correction::Corners { corners }).unwrap();
    for width in [960, 32, 2, 960] {
        assert_eq!(show(&mut watcher, &mut clock, &picture, width), 0);
    }
    assert_eq!(watcher.sight().trouble, None);
}
