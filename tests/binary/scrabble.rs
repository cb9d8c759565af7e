use serde_json::Value;

use crate::common::*;
use crate::web;

/// The demo's game. Each score was added up apart from the program.
pub const TURNS: [&str; 7] = [
    "ACHTW 8D WATCH +34 34",
    "ADEST F5 TAS.ED +13 13",
    "EQZ H7 Z.EQ +25 59",
    "EQZ -- -25 34",
    "?DNO H8 .OuND +10 23",
    "EEIMNRR 12C REMIN.ER +72 106",
    "IKTY 5C KIT.Y +24 47",
];
const LAST_ROWS: &str = "..KITTY......../.....A........./.....S........./...WATCH......./.....E.O......./.....D.?......./.......N......./..REMINDER.....";

pub fn turns(gcg: &str) -> Vec<&str> {
    gcg.lines().filter_map(|line| Some(line.strip_prefix('>')?.split_once(": ")?.1)).collect()
}

/// The demo's last frame, in which the board lies on its side.
pub fn last_photo<'a>(folder: &Folder, name: &'a str, filter: &str) -> &'a str {
    let seek =
        ["-v", "error", "-sseof", "-1", "-i", &clip("scrabble"), "-vf", filter, "-frames:v", "1", "-q:v", "2", name];
    succeeds(folder.command("ffmpeg").args(seek));
    name
}

fn read(folder: &Folder, arguments: &[&str]) -> Value {
    json_lines(&succeeds(folder.kibitz(&["read", "--json", "--game", "scrabble"]).args(arguments))).remove(0)
}

#[test]
fn the_demo_is_followed_through_a_slow_word_a_challenge_and_a_spin_and_resumes_and_replays() {
    let folder = Folder::new();
    let watch = || {
        succeeds(folder.watcher("demo").args([
            "--game",
            "scrabble",
            "--players",
            "Ann Lee, Bo",
            "--stats",
            "stats.json",
        ]))
    };
    watch();
    let gcg = folder.read("game.gcg");
    assert_eq!(turns(&gcg), TURNS);
    assert!(gcg.starts_with("#character-encoding UTF-8\n#player1 Ann_Lee Ann Lee\n#player2 Bo Bo\n>Ann_Lee: "));
    assert_eq!(folder.events("play")[2]["unlisted"], serde_json::json!(["ZHEQ"]));
    let stats: Value = serde_json::from_str(&folder.read("stats.json")).unwrap();
    assert!(
        stats["squares_classified"].as_f64().unwrap() < 0.01 * 225.0 * stats["frames"].as_f64().unwrap(),
        "{stats}"
    );
    assert_eq!(succeeds(&mut folder.kibitz(&["replay", "game.jsonl"])).stdout, gcg.as_bytes());

    let log = folder.read("game.jsonl");
    folder.write("game.jsonl", &log[..log.rfind(r#"{"event":"play""#).unwrap() + 20]);
    watch();
    // The last play is read afresh, so its doubts may differ.
    let resumed = folder.read("game.gcg");
    let (before, _) = gcg.split_once(TURNS[6]).unwrap();
    assert_eq!(turns(&resumed), TURNS);
    assert!(resumed.starts_with(before), "{resumed}");
}

#[test]
fn the_pages_give_away_no_tile_that_was_kept() {
    let folder = Folder::new();
    let address = format!("127.0.0.1:{}", web::free_port());
    let page = |path: &str| web::get(&format!("http://{address}{path}"));
    let arguments = ["--game", "scrabble", "--rack", "WATCHQZ", "--listen", &address];
    let mut kibitz = Running::start(folder.watcher("demo").args(arguments));
    let mut public = String::new();
    wait_until("the first play", || {
        public = page("/game-1.gcg");
        !turns(&public).is_empty()
    });
    assert_eq!(turns(&public)[0], TURNS[0]);
    let state = page("/state.json");
    assert!(state.contains("WATCH") && !state.contains("ACHQTWZ"), "{state}");
    kibitz.interrupt();
    assert_eq!(turns(&folder.read("game.gcg"))[0], "ACHQTWZ 8D WATCH +34 34");
}

#[test]
fn a_photo_reads_the_same_whichever_way_it_is_turned_or_mirrored() {
    let folder = Folder::new();
    let filters = [
        "null",
        "transpose=clock",
        "hflip",
        "rotate=2.5:1400:1400",
        "scale=3200:1800,vflip,hflip",
        "pad=2600:1900:900:100",
    ];
    for (index, filter) in filters.iter().enumerate() {
        let reading = read(&folder, &[last_photo(&folder, &format!("{index}.jpg"), filter)]);
        let rows: Vec<String> = serde_json::from_value(reading["rows"].clone()).unwrap();
        assert_eq!(rows[4..12].join("/"), LAST_ROWS, "{filter}");
        assert_eq!(rows.concat().replace('.', "").len(), 25);
    }
    let chess = folder.photo("chess.jpg", 20, "null");
    assert!(fails(&mut folder.kibitz(&["read", "--game", "scrabble", chess]), 1).contains("no board found"));
}

#[test]
fn a_blank_that_bears_a_logo_or_small_print_is_no_letter() {
    let file = |name: &str| beside_clip("scrabble-printed-blanks", name);
    let truth: Value = serde_json::from_slice(&std::fs::read(file("truth.json")).unwrap()).unwrap();
    assert_eq!(read(&Folder::new(), &[&file("picture.jpg")])["rows"], truth["rows"]);
}

#[test]
fn plays_are_suggested_from_the_built_in_list_or_the_users_own() {
    let folder = Folder::new();
    let photo = last_photo(&folder, "board.jpg", "null");
    let best = |arguments: &[&str]| {
        let reading = read(&folder, &[&[photo], arguments].concat());
        Vec::from_iter(
            reading["plays"]
                .as_array()
                .unwrap()
                .iter()
                .map(|play| format!("{} {} {}", play["at"], play["word"], play["score"]).replace('"', "")),
        )
    };
    folder.write("words.txt", "\u{feff}hound\r\n\r\nREMINDERS pl. of reminder\r\nzaps\tkills\r\n");
    assert_eq!(best(&["--rack", "pa z s", "--lexicon", "words.txt"]), ["K9 ZAPS 42", "12C REMINDERS 12"]);
    let by_score = best(&["--rack", "?AEQSUV"]);
    let by_leave = best(&["--rack", "?AEQSUV", "--rank", "leave"]);
    assert!(by_score.len() > 1000 && by_score.len() == by_leave.len() && by_score[..20] != by_leave[..20]);
    assert_eq!(best(&["--rack", "?aeqsuv", "--top", "3", "--annotate", "drawn"]), by_score[..3]);
    let drawn = opencv::imgcodecs::imread_def(folder.path("drawn/board-read.jpg").to_str().unwrap()).unwrap();
    assert!(ghostly(&drawn, 1600) > 3000);
    assert!(read(&folder, &[photo, "--rack", "ABC", "--no-hints"]).get("plays").is_none());
}

/// Pixels in the green of ghost tiles, left of the panel.
pub fn ghostly(picture: &opencv::core::Mat, width: usize) -> usize {
    use opencv::prelude::*;
    let pixels = picture
        .data_typed::<opencv::core::Vec3b>()
        .unwrap()
        .chunks(picture.cols() as usize)
        .flat_map(|row| &row[..width]);
    pixels.filter(|pixel| pixel[1] > 190 && pixel[2] < 110 && (100..150).contains(&pixel[0])).count()
}

#[test]
fn a_users_own_tiles_set_the_score_and_the_log_remembers_them() {
    let folder = Folder::new();
    std::fs::create_dir(folder.path("photos")).unwrap();
    folder.ffmpeg(&clip("scrabble"), "-ss 5 -frames:v 1 photos/1.png");
    folder.write("mine.csv", String::from_iter(('a'..='z').map(|letter| format!("{letter};2\r\n"))));
    succeeds(folder.watcher("photos").args(["--game", "scrabble", "--language", "mine.csv"]));
    folder.ffmpeg(&clip("scrabble"), "-ss 15 -frames:v 1 photos/2.png");
    succeeds(folder.watcher("photos").args(["--game", "scrabble"]));
    assert_eq!(turns(&folder.read("game.gcg")), ["ACHTW 8D WATCH +24 24", "ADEST F5 TAS.ED +20 20"]);
}

#[test]
fn eval_counts_a_wrong_label() {
    let folder = Folder::new();
    let mut label = read(&folder, &[last_photo(&folder, "board.jpg", "null")]);
    label["rows"][4] = "..KITTI........".into();
    folder.write("labels.jsonl", label.to_string());
    let figures = succeeds(&mut folder.kibitz(&["eval", ".", "--game", "scrabble"])).stdout;
    assert!(String::from_utf8_lossy(&figures).contains("0.44%"), "{}", String::from_utf8_lossy(&figures));
    assert!(folder.read("kibitz-eval.html").contains("G5: I read as Y"));
}

#[test]
fn bad_options_name_their_remedy() {
    let folder = Folder::new();
    folder.write("numbers.txt", "1\n2\n");
    for (arguments, remedy) in [
        ("--rack ABCDEFGH", "from 1 to 7 tiles"),
        ("--rack QUIZ --language pl", "Polish has no tile Q"),
        ("--rack ABC --language DE", "name one with --lexicon"),
        ("--language xx", "give one of en, de, fr, pl, ro"),
        ("--lexicon numbers.txt", "give one word a line"),
    ] {
        let fault = fails(folder.kibitz(&["read", "a.jpg", "--game", "scrabble"]).args(arguments.split(' ')), 1);
        assert!(fault.contains(remedy), "{fault}");
    }
    assert!(fails(folder.watcher("demo").args(["--game", "scrabble", "--players", "Ann"]), 1).contains("from 2 to 4"));
    assert!(fails(folder.watcher("demo").args(["--rack", "ABC"]), 2).contains("--rack is not for chess"));
}
