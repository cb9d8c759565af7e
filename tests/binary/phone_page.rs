//! The phone's page in Chromium, with a clip as its camera.

use base64::Engine as _;
use serde_json::json;

use crate::common::*;
use crate::hall::opening;
use crate::phone_rig::{self, ScriptedPhone, WiFi, evaluate};
use crate::web::Browser;

/// Pictures that the page takes during about four moves.
const SOME_MOVES: u64 = 90;

/// The demo's first plies, small enough to be quick.
fn demo_camera(folder: &Folder, plies: usize) -> String {
    phone_rig::camera_file(folder, &clip("demo"), &format!("trim=end={},scale=640:360", calm_after(plies)))
}

fn wait_for_moves(folder: &Folder, count: usize) {
    wait_until(&format!("{count} moves"), || folder.events("move").len() >= count);
}

/// Waits by the page's own progress, as the clip plays slowly on a busy machine.
fn wait_for_undelivered(phone: &mut Browser, pictures: u64) {
    let count = "const { link } = await import('/phone/sender.js');
        return link.isAway ? (await import('/phone/backlog.js')).takenAfter(link.answer.last).length : 0";
    wait_until("the page to hold some moves", || evaluate(phone, count).as_u64() >= Some(pictures));
}

/// Moves that were worked out from a later position would have been logged together.
pub fn assert_each_move_was_seen(folder: &Folder, plies: usize) {
    let times = Vec::from_iter(folder.events("move").iter().map(|played| played["at"].as_f64().unwrap()));
    assert!(times[..plies].windows(2).all(|pair| pair[1] - pair[0] > 0.5), "{times:?}");
    assert_eq!(folder.events("retract").len(), 0);
}

fn wait_for_text(browser: &mut Browser, selector: &str, part: &str) {
    wait_until(part, || browser.texts(selector).concat().contains(part));
}

/// With no secret the page does nothing, so its modules can be tried by themselves.
fn idle_page(folder: &Folder) -> (Running, Browser) {
    let (kibitz, address) = phone_rig::watch(folder, &[]);
    let mut phone = Browser::open_with(address.split('#').next().unwrap(), &["--ignore-certificate-errors"]);
    wait_for_text(&mut phone, ".advice", "This address is not whole");
    (kibitz, phone)
}

#[test]
fn a_game_is_recorded_whole_through_a_cut_network_and_a_killed_kibitz() {
    let folder = Folder::new();
    let mut phone = phone_rig::browser(&demo_camera(&folder, 16));
    let (kibitz, address) = phone_rig::watch(&folder, &[]);
    let wifi = WiFi::to(&address);
    phone.go(&wifi.address);
    wait_for_moves(&folder, 1);
    let lines = "document.querySelector('.lines').getAttribute('d').split('M').length - 1";
    wait_until("the grid, and the line round the clock", || phone.run(lines) == 19);
    phone.click("Dim the screen", &[]);

    wifi.cut();
    wait_for_undelivered(&mut phone, SOME_MOVES);
    wait_for_text(&mut phone, ".veil", "Kibitz cannot be reached");
    let before = folder.events("move").len();
    wifi.restore();

    // It is killed in the middle of the burst, with pictures that it has taken and not yet observed.
    wait_for_moves(&folder, before + 1);
    drop(kibitz);
    wait_for_undelivered(&mut phone, SOME_MOVES / 2);
    let (_kibitz, same_address) = phone_rig::watch(&folder, &[]);
    assert_eq!(same_address, address);

    wait_for_moves(&folder, 16);
    wait_until("the game", || folder.games().first() == Some(&opening(16, "*")));
    assert_each_move_was_seen(&folder, 16);
    phone.shows(".move", &["8... c6"]);
}

#[test]
fn what_was_not_sent_outlasts_a_reload_and_a_refused_camera_is_explained() {
    let folder = Folder::new();
    let mut phone = phone_rig::browser(&demo_camera(&folder, 8));
    let (_kibitz, address) = phone_rig::watch(&folder, &[]);
    let wifi = WiFi::to(&address);
    phone.go(&wifi.address);
    wait_until("the game", || !folder.events("game").is_empty());
    wifi.cut();
    wait_for_undelivered(&mut phone, SOME_MOVES + 30);
    let before = folder.events("move").len();

    // With no camera after the reload, moves can come only from the phone's storage.
    phone.go("about:blank");
    phone_rig::set_camera_permission(&mut phone, "denied");
    wifi.restore();
    phone.go(&wifi.address);
    wait_for_moves(&folder, before + 2);
    assert_each_move_was_seen(&folder, before + 2);
    // The PGN is written after the log.
    let stored = opening(before + 2, "");
    wait_until(&stored, || folder.games().first().is_some_and(|game| game.starts_with(stored.trim())));

    wait_for_text(&mut phone, ".advice", "The camera was refused");
    wait_until("the operator to be told", || folder.read("errors").contains("camera was refused"));
    phone_rig::set_camera_permission(&mut phone, "granted");
    phone.click("Try again", &[]);
    phone.shows(".status", &["Recording"]);
}

#[test]
fn a_camera_that_stops_is_not_taken_for_a_still_board_and_another_tab_or_phone_can_take_over() {
    let folder = Folder::new();
    let mut phone = phone_rig::browser(&demo_camera(&folder, 0));
    let (mut kibitz, address) = phone_rig::watch(&folder, &[]);
    phone.go(&address.replace('#', "#wrong"));
    wait_for_text(&mut phone, ".advice", "does not know this code");
    phone.go(&address);
    wait_for_text(&mut phone, ".advice", "Ready");

    // The track stays live, and gives no frames.
    let freeze = "window.realCamera = navigator.mediaDevices.getUserMedia;
        const frozen = () => { const canvas = document.createElement('canvas'); canvas.getContext('2d'); return canvas.captureStream(0) };
        navigator.mediaDevices.getUserMedia = async () => frozen();
        document.querySelector('video').srcObject = frozen()";
    evaluate(&mut phone, freeze);
    wait_for_text(&mut phone, ".advice", "The camera has stopped");
    let still_until = "return (await import('/phone/backlog.js')).newest().until";
    let frozen_at = evaluate(&mut phone, still_until);
    wait_until("the operator to be told", || folder.read("errors").contains("camera has stopped"));
    assert_eq!(evaluate(&mut phone, still_until), frozen_at);

    // A track that has ended is opened again.
    evaluate(&mut phone, "navigator.mediaDevices.getUserMedia = realCamera");
    phone.shows(".status", &["Recording"]);
    evaluate(&mut phone, "document.querySelector('video').srcObject.getTracks()[0].stop()");
    wait_until("a new track", || phone.run("document.querySelector('video').srcObject.active") == true);

    let tab = phone.call("Target.createTarget", json!({"url": address}));
    wait_for_text(&mut phone, ".advice", "open in another tab");
    phone.call("Target.closeTarget", tab);
    phone.call("Page.bringToFront", json!({}));
    phone.click("Use this tab", &[]);
    phone.shows(".status", &["Recording"]);

    ScriptedPhone::new(&address, "second").be_accepted_in_terminal(&folder, &mut kibitz);
    wait_for_text(&mut phone, ".advice", "Another phone is now the camera");
    phone.click("Use this phone again", &[]);
    wait_for_text(&mut phone, ".advice", "ask the operator to accept phone");
}

#[test]
fn noise_exposure_and_flicker_are_no_change_but_a_pawn_is() {
    let folder = Folder::new();
    let (_kibitz, mut phone) = idle_page(&folder);
    let mut seed = 0;
    let mut blocks = |plies: usize, blur: f64, gain: &str| {
        seed += 1;
        let filter = format!("format=gray,gblur={blur},geq='min(p(X,Y)*({gain}),255)',noise=alls=14:all_seed={seed}");
        let jpeg = std::fs::read(folder.path(folder.photo("still.jpg", plies, &filter))).unwrap();
        format!("await blocks('{}')", base64::engine::general_purpose::STANDARD.encode(jpeg))
    };
    let before = blocks(0, 0.0, "1");
    let cases = [
        ("noise", blocks(0, 0.0, "1"), false),
        ("a brighter exposure", blocks(0, 0.0, "1.25"), false),
        ("bands", blocks(0, 0.0, "1+0.12*sin(Y/30)"), false),
        ("bands on an upright phone", blocks(0, 0.0, "0.9+0.12*sin(X/50)"), false),
        ("a loss of focus", blocks(0, 3.0, "1"), true),
        ("the lights going out", blocks(0, 0.0, "0.3"), true),
        ("a pawn, under bands", blocks(1, 0.0, "1+0.12*sin(Y/30)"), true),
    ];
    for (name, now, is_change) in cases {
        let script = format!(
            "const {{ blocksOf, hasChanged }} = await import('/phone/change.js');
            const blocks = async (jpeg) => {{
                const image = Object.assign(new Image(), {{ src: 'data:image/jpeg;base64,' + jpeg }});
                await image.decode();
                return blocksOf(Object.assign(image, {{ videoWidth: image.width, videoHeight: image.height }}));
            }};
            return hasChanged({before}, {now})"
        );
        assert_eq!(evaluate(&mut phone, &script), is_change, "{name}");
    }
}

#[test]
fn a_full_backlog_drops_movement_before_positions() {
    let folder = Folder::new();
    let (_kibitz, mut phone) = idle_page(&folder);
    let overflow = "const backlog = await import('/phone/backlog.js');
        const jpeg = new Uint8Array(30e6);
        const kept = [];
        for (const [at, until] of [[0, 900], [1000, 1000], [1100, 2900], [3000, 3900], [4000, 4000]]) {
            backlog.add({ at, until, jpeg });
            kept.push(backlog.takenAfter(null).map((picture) => picture.at));
        }
        return kept.slice(-2)";
    assert_eq!(evaluate(&mut phone, overflow), json!([[0, 1100, 3000], [1100, 3000, 4000]]));
}
