use serde_json::Value;

use crate::common::*;

fn squares_classified(folder: &Folder) -> u64 {
    serde_json::from_str::<Value>(&folder.read("stats.json")).unwrap()["squares_classified"].as_u64().unwrap()
}

#[test]
fn the_demo_is_recorded_whole_reading_few_squares() {
    let folder = Folder::new();
    assert_eq!(folder.watch("demo", &["--stats", "stats.json"]), truth("demo"));
    assert!(squares_classified(&folder) < 16 * 33);
}

#[test]
fn pauses_special_moves_and_a_knocked_camera() {
    let folder = Folder::new();
    assert_eq!(folder.watch(&clip("fussy"), &[]), [FUSSY]);
    // The promoted knight is named while it stands there, and not only when it is taken.
    let moves = folder.events("move");
    let logged_at = |san: &str| moves.iter().find(|played| played["san"] == san).unwrap()["at"].as_f64().unwrap();
    assert!(logged_at("cxb8=N") < logged_at("Rxb8"));
}

#[test]
fn a_hand_held_camera() {
    assert_eq!(Folder::new().watch(&clip("hand-held"), &[]), truth("hand-held"));
}

#[test]
fn two_blitz_games_from_a_low_camera_with_ends_swapped() {
    let folder = Folder::new();
    assert_eq!(folder.watch(&clip("two-games"), &["--white", "Near", "--black", "Far"]), truth("two-games"));
    let pgn = folder.read("game.pgn");
    let whites: Vec<&str> = pgn.lines().filter(|line| line.starts_with("[White ")).collect();
    assert_eq!(whites, ["[White \"Near\"]", "[White \"Far\"]"]);
}

#[test]
fn mirrored_upside_down_dim_brightening_and_covered_pictures() {
    for filter in
        ["hflip", "hflip,vflip", "lutyuv=y=val*0.4", "fade=in:d=1.5", "drawbox=t=fill:enable='between(t,2,7)'"]
    {
        let folder = Folder::new();
        assert_eq!(folder.watch(folder.opening(filter), &[]), [OPENING], "{filter}");
    }
}

#[test]
fn a_still_board_is_read_once_despite_noise_and_drifting_light() {
    let folder = Folder::new();
    let filter = "trim=end_frame=1,scale=640:360,loop=150:1,noise=alls=8:allf=t,eq=brightness=0.06*sin(t):eval=frame";
    folder.ffmpeg(&clip("demo"), &format!("-vf {filter} -preset ultrafast still.mp4"));
    assert_eq!(folder.watch("still.mp4", &["--stats", "stats.json"]), ["*"]);
    // With about half of the noise's seeds, one square is read again.
    assert!((64..=65).contains(&squares_classified(&folder)), "{}", folder.read("stats.json"));
}

#[test]
fn a_game_is_joined_mid_way_from_the_picture_or_from_its_position() {
    const REST: &str = "Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8# 1-0";
    const FEN: &str = "3rkb1r/p2Rqppp/5n2/1B2p1B1/4P3/1Q6/PPP2PPP/2K4R b k - 0 1";
    let (folder, told) = (Folder::new(), Folder::new());
    let still = "tpad=start_duration=1:start_mode=clone";
    folder.ffmpeg(
        &clip("demo"),
        &format!("-vf trim={},setpts=PTS-STARTPTS,{still} -preset ultrafast end.mp4", calm_after(25)),
    );
    assert_eq!(folder.watch("end.mp4", &[]), [REST]);
    let pgn = folder.read("game.pgn");
    assert!(
        pgn.contains(&format!("[FEN \"{FEN}\"]")) && pgn.contains("{The position was read from the picture."),
        "{pgn}"
    );
    folder.ffmpeg("end.mp4", "-vf scale=640:360,hflip,vflip -preset ultrafast turned.mp4");
    assert_eq!(told.watch(folder.path("turned.mp4").to_str().unwrap(), &["--start", FEN]), [REST]);
    assert!(!told.read("game.pgn").contains("read from the picture"));
}

#[test]
fn a_game_is_taken_up_again_after_sixteen_unseen_plies() {
    let folder = Folder::new();
    let dark = format!("drawbox=c=black:t=fill:enable='between(t,{},{})'", calm_after(4) + 0.3, calm_after(20));
    folder.ffmpeg(&clip("demo"), &format!("-vf fps=15,{dark} -preset ultrafast gap.mp4"));
    let rest = "Bxb5+ Nbd7 O-O-O Rd8 Rxd7 Rxd7 Rd1 Qe6 Bxd7+ Nxd7 Qb8+ Nxb8 Rd8# 1-0";
    assert_eq!(folder.watch("gap.mp4", &[]), [OPENING, rest]);
    assert!(folder.read("game.pgn").contains(&format!("[FEN \"{MIDDLE} w")));
}

#[test]
fn given_corners_are_used_from_any_corner_either_way_round() {
    let folder = Folder::new();
    let video = folder.opening("null");
    folder.watch(video, &[]);
    let found = folder.events("board")[0]["corners"].clone();
    std::fs::remove_file(folder.path("game.jsonl")).unwrap();
    let given = [2, 1, 0, 3].map(|index| format!("{}, {}", found[index][0].as_f64().unwrap() + 2.0, found[index][1]));
    assert_eq!(folder.watch(video, &["--corners", &given.join("; ")]), [OPENING]);
    assert_eq!(folder.events("board")[0]["corners"][0][0], found[0][0].as_f64().unwrap() + 2.0);
}

#[test]
fn poor_views_are_named() {
    for (filter, advice) in
        [("scale=224:126", "too small"), ("scale=640:140", "too low"), ("gblur=sigma=90", "Board not found")]
    {
        let folder = Folder::new();
        folder.ffmpeg(&clip("demo"), &format!("-t 1 -vf {filter} poor.mp4"));
        let errors = String::from_utf8(succeeds(&mut folder.watcher("poor.mp4")).stderr).unwrap();
        assert!(errors.contains(advice), "{filter}: {errors}");
    }
}

#[test]
fn a_board_that_comes_into_view_after_a_minute_is_found_with_few_searches() {
    let folder = Folder::new();
    let held = "tpad=start_mode=clone:start_duration=3,tpad=start_duration=60:color=gray";
    folder.ffmpeg(folder.opening("null"), &format!("-vf {held} -preset ultrafast late.mp4"));
    assert_eq!(folder.watch("late.mp4", &["--stats", "stats.json"]), [OPENING]);
    let stats: serde_json::Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    assert!(stats["stages"]["find"]["calls"].as_u64().unwrap() < 40, "{stats}");
}

#[test]
fn the_benchmark_reports_every_stage() {
    let folder = Folder::new();
    let report = String::from_utf8(succeeds(&mut folder.kibitz(&["bench", folder.opening("null")])).stdout).unwrap();
    for stage in ["find", "track", "gate", "classify", "decode", "× decoding, start-up included", "at the end of 400"]
    {
        assert!(report.contains(stage), "{report}");
    }
}
