//! Pushes rounds to a Lichess broadcast. It always sends a round whole, so it catches up by itself.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::Deserialize;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use url::Url;

use super::show::Round;
use crate::system::address;

/// The most that Lichess takes.
const GAMES_A_REQUEST: usize = 100;
/// Lichess asks for one request at a time, and for a whole minute's pause after a 429.
const BETWEEN_PUSHES: Duration = Duration::from_secs(1);
const AFTER_429: Duration = Duration::from_secs(61);
/// A move is pushed up to this much late.
const WITH_NOTHING_NEW: Duration = Duration::from_millis(100);
/// Short, so that a broadcast catches up soon after an outage.
const LONGEST_BACKOFF: Duration = Duration::from_secs(16);
/// For a whole request. A slow hall's network takes seconds for a large round.
const PATIENCE: Duration = Duration::from_secs(20);
/// In characters, of what Lichess says against a game.
const LONGEST_COMPLAINT: usize = 300;

#[derive(Default, Deserialize)]
struct Reply {
    #[serde(default)]
    games: Vec<Reply>,
    error: Option<serde_json::Value>,
}

pub struct Pusher {
    agent: ureq::Agent,
    url: Url,
    token: Option<String>,
    /// By round id: the PGN that Lichess last answered for, and what it said against it.
    answered: BTreeMap<String, (String, Vec<String>)>,
    failure: Option<Failure>,
}

/// Of the last push, if it did not get through.
struct Failure {
    round_id: String,
    notice: String,
    /// Before the next push, unless Lichess asks for another. It doubles with each failure in a row.
    pause: Duration,
}

pub fn token() -> Option<String> {
    std::env::var("LICHESS_TOKEN").ok().map(|token| token.trim().to_string()).filter(|token| !token.is_empty())
}

impl Pusher {
    pub fn new(url: Url) -> Self {
        let tls = TlsConfig::builder().provider(TlsProvider::NativeTls).root_certs(RootCerts::PlatformVerifier).build();
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .proxy(ureq::Proxy::try_from_env().filter(|_| !address::is_loopback(&url)))
            .http_status_as_error(false)
            .max_redirects(0)
            .timeout_global(Some(PATIENCE))
            .user_agent(concat!("kibitz/", env!("CARGO_PKG_VERSION")));
        Self { agent: config.build().into(), url, token: token(), answered: BTreeMap::new(), failure: None }
    }

    /// Sends one round that has changed, if any has. Returns how long to wait before the next.
    pub fn push(&mut self, rounds: &[(u32, String, Round)]) -> Duration {
        let whole = |round: &Round| String::from_iter(round.values().map(|board| board.record.as_str()));
        let changed =
            rounds.iter().filter(|(_, id, round)| self.answered.get(id).is_none_or(|(sent, _)| *sent != whole(round)));
        // A round that cannot get through must not keep the others waiting.
        let Some((number, id, round)) =
            changed.min_by_key(|(_, id, _)| self.failure.as_ref().is_some_and(|failure| failure.round_id == *id))
        else {
            return WITH_NOTHING_NEW;
        };
        match self.send(*number, id, round) {
            Ok(complaints) => {
                self.answered.insert(id.clone(), (whole(round), complaints));
                self.failure = None;
                BETWEEN_PUSHES
            }
            Err((why, asked_for)) => {
                let pause = self.failure.as_ref().map_or(BETWEEN_PUSHES, |last| (2 * last.pause).min(LONGEST_BACKOFF));
                self.failure =
                    Some(Failure { round_id: id.clone(), notice: format!("Lichess, round {number}: {why}"), pause });
                asked_for.unwrap_or(pause)
            }
        }
    }

    pub fn notices(&self) -> Vec<String> {
        let complaints = self.answered.values().flat_map(|(_, complaints)| complaints);
        self.failure.iter().map(|failure| &failure.notice).chain(complaints).cloned().collect()
    }

    /// What Lichess has against the games, or why it must be tried again, and after how long if Lichess says.
    fn send(&self, number: u32, id: &str, round: &Round) -> Result<Vec<String>, (String, Option<Duration>)> {
        let token = self.token.as_ref().ok_or(("there is no token: set LICHESS_TOKEN and restart".into(), None))?;
        let address = format!("{}/api/broadcast/round/{id}/push", self.url.as_str().trim_end_matches('/'));
        let text = |error: &serde_json::Value| {
            String::from_iter(
                error
                    .as_str()
                    .map_or(error.to_string(), String::from)
                    .replace(token, "…")
                    .chars()
                    .take(LONGEST_COMPLAINT),
            )
        };
        let mut complaints = Vec::new();
        for boards in Vec::from_iter(round).chunks(GAMES_A_REQUEST) {
            let request = self
                .agent
                .post(&address)
                .header("Authorization", format!("Bearer {token}"))
                .content_type("text/plain; charset=utf-8");
            let mut response =
                request.send(String::from_iter(boards.iter().map(|(_, board)| board.record.as_str()))).map_err(
                    |cause| (format!("it cannot be reached ({cause}), and will catch up when it can"), None),
                )?;
            let reply =
                response.body_mut().read_to_vec().ok().and_then(|body| serde_json::from_slice::<Reply>(&body).ok());
            match (response.status().as_u16(), reply) {
                (200, Some(reply)) => {
                    let refused = boards
                        .iter()
                        .zip(&reply.games)
                        .filter_map(|((board, _), game)| Some((board, game.error.as_ref()?)));
                    complaints.extend(refused.map(|(board, error)| {
                        format!("Lichess refused round {number}, board {board}: {}", text(error))
                    }));
                }
                (400, Some(Reply { error: Some(error), .. })) => {
                    complaints.push(format!("Lichess refused round {number}: {}", text(&error)))
                }
                (429, _) => {
                    return Err(("it asks for a pause, so the next push is in a minute".into(), Some(AFTER_429)));
                }
                (401 | 403, _) => {
                    return Err((
                        "the token was refused: it needs study:write, and rights to this broadcast".into(),
                        Some(AFTER_429),
                    ));
                }
                (404, _) => return Err((format!("there is no round {id}: check its id in the event file"), None)),
                (status, _) => {
                    return Err((
                        format!("it gave no proper answer (status {status}), and will catch up when it can"),
                        None,
                    ));
                }
            }
        }
        Ok(complaints)
    }
}
