//! Many boards over many rounds. Everything published is a fold over the boards' logs and the event's own.

mod control;
mod desk;
mod hub;
pub mod plan;
mod relay;
mod sheet;
mod station;
mod tape;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow, ensure};
use parking_lot::Mutex;

use self::control::Control;
use self::hub::Hub;
use self::plan::{Board, Plan, Setup};
pub use self::station::STAGGER;
use self::station::{Camera, Handle};
use crate::games::chess::follow::event::Event;
use crate::games::chess::record::advise::Adviser;
use crate::journal::Entry;
use crate::outlets::files::Files;
use crate::outlets::lichess::Pusher;
use crate::ui::web::operator;
use crate::ui::web::server::{Server, Site};

const TICK: Duration = Duration::from_millis(100);
const REREADING: Duration = Duration::from_secs(1);

pub type Handles = BTreeMap<usize, Arc<dyn Handle>>;

/// It runs until the process ends. Nothing needs closing, as the logs are synced and the files replaced whole.
pub struct Running {
    /// The public pages and the operator's, unless another machine serves them.
    pub pages: Option<(String, String)>,
    pub boards: Handles,
}

fn logs(setup: &Setup) -> PathBuf {
    setup.folder.join("logs")
}

fn board_log(setup: &Setup, board: usize) -> PathBuf {
    logs(setup).join(format!("board-{board}.jsonl"))
}

fn cameras(
    setup: &Setup,
    machine: Option<&str>,
    listener: impl Fn(usize, &[Entry<Event>]) + Clone + Send + 'static,
) -> Result<Vec<Camera>> {
    let mut sharing = BTreeMap::<_, Vec<&Board>>::new();
    for board in setup.boards.iter().filter(|board| board.machine.as_deref() == machine) {
        // Each `demo` is a camera of its own, so that the example file can be tried with many boards.
        let own = (board.source == Path::new("demo")).then_some(board.number);
        sharing.entry((&board.source, own)).or_default().push(board);
    }
    let open = |boards: &Vec<&Board>| {
        Camera::open(setup, boards, listener.clone())
            .map_err(|error| error.context(format!("board {}", boards[0].number)))
    };
    sharing.values().map(open).collect()
}

fn make_folder(setup: &Setup) -> Result<()> {
    std::fs::create_dir_all(logs(setup))
        .map_err(|cause| anyhow!("cannot make {} ({cause}): name another folder", logs(setup).display()))
}

/// Follows the boards of one machine, and sends their logs to the one that publishes.
pub fn start_machine(file: &Path, machine: &str) -> Result<Running> {
    let machine = machine.trim().to_lowercase();
    let mut setup = Plan::read(file, Some(Some(&machine)))?.setup;
    let has_boards = setup.boards.iter().any(|board| board.machine.as_ref() == Some(&machine));
    ensure!(has_boards, "no board has machine = \"{machine}\": check --machine against {}", file.display());
    // The publisher's copies may be in the same folder.
    setup.folder.push(format!("machine-{}", machine.replace(|letter: char| !letter.is_alphanumeric(), "-")));
    make_folder(&setup)?;
    let boards = Camera::start_all(cameras(&setup, Some(&machine), |_, _| ())?);
    relay::send(&setup, &machine, boards.clone())?;
    Ok(Running { pages: None, boards })
}

pub fn start(file: &Path) -> Result<Running> {
    let plan = Plan::read(file, Some(None))?;
    let (setup, wants_lichess) = (plan.setup.clone(), plan.rounds.values().any(|round| round.lichess.is_some()));
    ensure!(
        !wants_lichess || crate::outlets::lichess::token().is_some(),
        "Lichess needs a token with the scope study:write: put it in LICHESS_TOKEN"
    );
    let engine = setup.evaluation.then(|| Adviser::new(setup.engine.as_deref())).transpose()?;
    let (server, token) = (Server::bind(setup.listen, false)?, operator::token()?);
    make_folder(&setup)?;
    let (site, hub) = (server.site.clone(), Arc::new(Mutex::new(Hub::open(plan, server.site.clone())?)));
    let listener = {
        let hub = hub.clone();
        move |board, entries: &[Entry<Event>]| hub.lock().take(board, entries)
    };
    let cameras = cameras(&setup, None, listener.clone())?;
    let mut boards = relay::gather(&setup, listener)?;
    boards.extend(Camera::start_all(cameras));
    hub.lock().publish();
    let mut files = Files::new(&setup.folder);
    files.update(&site.now())?;
    server.start(operator::routes(
        Arc::new(Control { hub: hub.clone(), boards: boards.clone(), setup: setup.clone() }),
        &token,
    ))?;

    repeat(&hub, &site, move |hub, site| {
        hub.lock().publish();
        let trouble = files.update(&site.now()).err();
        hub.lock().notify("files", Vec::from_iter(trouble.map(|trouble| trouble.to_string())));
        TICK
    });
    let file = file.to_path_buf();
    repeat(&hub, &site, move |hub, _| {
        let outcome = Plan::read(&file, None).and_then(|plan| hub.lock().replan(plan));
        hub.lock().notify("file", Vec::from_iter(outcome.err().map(|fault| format!("{fault:#}"))));
        REREADING
    });
    let mut pusher = Pusher::new(setup.lichess.clone());
    repeat(&hub, &site, move |hub, site| {
        let ids = Vec::from_iter(
            hub.lock().live.desk.rounds.iter().filter_map(|(&number, round)| Some((number, round.lichess.clone()?))),
        );
        let show = site.now();
        let pause = pusher.push(&Vec::from_iter(
            ids.into_iter().filter_map(|(number, id)| Some((number, id, show.rounds.get(&number)?.clone()))),
        ));
        hub.lock().notify("lichess", pusher.notices());
        pause
    });
    if let Some(mut engine) = engine {
        repeat(&hub, &site, move |hub, _| judge(&mut engine, hub));
    }
    Ok(Running { pages: Some((site.url(), format!("{}/operator#{token}", site.url()))), boards })
}

/// Each outlet has a thread, so that a slow one holds up no other. `step` returns how long to wait.
fn repeat(
    hub: &Arc<Mutex<Hub>>,
    site: &Arc<Site>,
    mut step: impl FnMut(&Mutex<Hub>, &Site) -> Duration + Send + 'static,
) {
    let (hub, site) = (hub.clone(), site.clone());
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(step(&hub, &site));
        }
    });
}

/// The engine sees only what the public does.
fn judge(engine: &mut Adviser, hub: &Mutex<Hub>) -> Duration {
    let positions = hub.lock().unjudged();
    for (board, position) in positions {
        let (hint, mut hub) = (engine.hint_in(&position), hub.lock());
        hub.notify("engine", Vec::from_iter(hint.as_ref().err().map(ToString::to_string)));
        hub.scores.insert(board, (position, hint.ok().flatten().map(|hint| hint.score)));
    }
    TICK
}
