use std::process::Stdio;
use std::time::Duration;

use crate::common::*;

/// The demo, small enough to be quick, so many times over. Returns its length in seconds.
fn looped(folder: &Folder, games: usize) -> f64 {
    let length = calm_after(33) + 2.0;
    folder.ffmpeg(
        &clip("demo"),
        &format!("-vf scale=640:360,tpad=stop_mode=clone:stop_duration=2 -t {length} -preset veryfast -g 15 once.mp4"),
    );
    folder.write("list.txt", "file once.mp4\n".repeat(games));
    succeeds(folder.command("ffmpeg").args("-v error -f concat -i list.txt -c copy looped.mp4".split(' ')));
    length * games as f64
}

#[test]
fn a_hundred_kills_lose_no_logged_move_and_repeat_none() {
    let (folder, mut random) = (Folder::new(), fastrand::Rng::with_seed(7));
    looped(&folder, 6);
    let (mut logged, mut interrupted) = (String::new(), 0);
    for _ in 0..100 {
        let (mut kibitz, runs) =
            (Running::start(folder.watcher("looped.mp4").stderr(Stdio::null())), folder.events("source").len());
        // Some kills fall while it starts. The rest fall a random time after its first word on the board.
        if random.u8(..4) > 0 {
            let boards = folder.events("board").len();
            wait_until("the board", || folder.events("board").len() > boards || kibitz.0.try_wait().unwrap().is_some());
        }
        std::thread::sleep(Duration::from_millis(random.u64(..200)));
        interrupted += usize::from(kibitz.0.try_wait().unwrap().is_none() && folder.events("source").len() > runs);
        drop(kibitz);
        let log = folder.read("game.jsonl");
        assert!(log.starts_with(&logged));
        logged = log[..log.rfind('\n').map_or(0, |end| end + 1)].into();
    }
    assert!(interrupted > 30, "{interrupted}");
    assert_eq!(folder.watch("looped.mp4", &[]), vec![truth("demo").remove(0); 6]);
}

#[test]
#[ignore = "takes about ten minutes: `make endurance`"]
fn six_hours_lose_no_game_and_leak_no_memory() {
    let folder = Folder::new();
    let games = (6.0 * 3600.0 / calm_after(33)).ceil() as usize;
    let (seconds, mut kibitz, mut megabytes) =
        (looped(&folder, games), Running::start(&mut folder.watcher("looped.mp4")), Vec::new());
    while kibitz.0.try_wait().unwrap().is_none() {
        megabytes.extend(kibitz.megabytes());
        std::thread::sleep(Duration::from_secs(1));
    }
    kibitz.ends_cleanly();
    let peaks = Vec::from_iter(megabytes.chunks(megabytes.len().div_ceil(6)).map(|hour| *hour.iter().max().unwrap()));
    println!("{games} games in {:.1} hours of video. Megabytes in each sixth of the run: {peaks:?}", seconds / 3600.0);
    assert_eq!(folder.games(), vec![truth("demo").remove(0); games]);
    assert!(peaks[5] <= peaks[1] + 8, "{peaks:?}");
}
