//! The public routes. No viewer can hold up another.

use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::body::Body;
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use super::access::Access;
use super::pages::PUBLIC_PAGE;
use crate::outlets::show::{Choice, Published, Round, Show};

/// Of WebSockets and video together. Each takes a file handle, and recording needs some too.
const MOST_VIEWERS: usize = 900;
/// A page that hears nothing for twice this long reconnects, and a viewer who takes nothing for as long is dropped.
const HEARTBEAT: Duration = Duration::from_secs(10);
/// In bytes. A page sends nothing but pings.
const LONGEST_MESSAGE: usize = 1024;

struct Site {
    published: Arc<Published>,
    access: Arc<Access>,
    seats: Arc<Semaphore>,
}

pub fn routes(published: Arc<Published>, access: Arc<Access>) -> Router {
    Router::new()
        .route("/board/{board}", get(board_page))
        .route("/overlay/{board}", get(board_page))
        .route("/state.json", get(state))
        .route("/live", get(live))
        .route("/video", get(video))
        .route("/{file}", get(records))
        .with_state(Arc::new(Site { published, access, seats: Arc::new(Semaphore::new(MOST_VIEWERS)) }))
}

fn missing(what: &str) -> Response {
    (StatusCode::NOT_FOUND, format!("There is no such {what}\n")).into_response()
}

/// Before the first round no board is known, and a page may wait for any.
async fn board_page(State(site): State<Arc<Site>>, Path(board): Path<usize>) -> Response {
    let rounds = &site.published.now().rounds;
    let is_known = board > 0 && rounds.is_empty() || rounds.values().any(|round| round.contains_key(&board));
    if is_known { Html(PUBLIC_PAGE).into_response() } else { missing("board") }
}

async fn state(State(site): State<Arc<Site>>, Query(choice): Query<Choice>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], site.published.now().message(choice, &Round::new())).into_response()
}

/// `games.pgn` and `game-K.pgn`, or the same for another game's format.
async fn records(State(site): State<Arc<Site>>, Path(file): Path<String>, Query(choice): Query<Choice>) -> Response {
    let show = site.published.now();
    let stem = file.rsplit_once('.').filter(|(_, extension)| *extension == show.extension).map_or("", |(stem, _)| stem);
    let choice = Choice { board: stem.strip_prefix("game-").and_then(|board| board.parse().ok()), ..choice };
    let exists = stem == "games" && choice.round.is_none()
        || (stem == "games" || choice.board.is_some()) && !show.boards(choice).is_empty();
    if exists { show.records(choice).into_response() } else { missing("file") }
}

fn full() -> Response {
    (StatusCode::SERVICE_UNAVAILABLE, format!("{MOST_VIEWERS} viewers are here already: try again later\n"))
        .into_response()
}

/// A WebSocket, as a browser opens only six ordinary connections to one server and OBS may show more boards.
async fn live(State(site): State<Arc<Site>>, Query(choice): Query<Choice>, socket: WebSocketUpgrade) -> Response {
    let Ok(seat) = site.seats.clone().try_acquire_owned() else { return full() };
    let shows = site.published.subscribe();
    socket
        .read_buffer_size(LONGEST_MESSAGE)
        .write_buffer_size(0)
        .max_message_size(LONGEST_MESSAGE)
        .max_frame_size(LONGEST_MESSAGE)
        .on_upgrade(async move |socket| {
            keep_posted(socket, shows, choice).await;
            drop(seat);
        })
}

async fn keep_posted(mut socket: WebSocket, mut shows: watch::Receiver<Arc<Show>>, choice: Choice) -> Option<()> {
    let mut has = Round::new();
    loop {
        let show = shows.borrow_and_update().clone();
        let message = show.message(choice, &std::mem::replace(&mut has, show.boards(choice)));
        drop(show);
        timeout(2 * HEARTBEAT, socket.send(Message::text(message))).await.ok()?.ok()?;
        tokio::select! {
            _ = timeout(HEARTBEAT, shows.changed()) => {}
            // A page has nothing to say, so anything but a ping ends its visit.
            heard = socket.recv() => matches!(heard, Some(Ok(Message::Ping(_) | Message::Pong(_)))).then_some(())?,
        }
    }
}

#[derive(serde::Deserialize)]
struct Arrows {
    arrows: Option<String>,
}

async fn video(State(site): State<Arc<Site>>, Query(Arrows { arrows }): Query<Arrows>, headers: HeaderMap) -> Response {
    let Some(feeds) = &site.published.video else { return missing("video") };
    if !site.access.may_see_video(&headers) {
        return (StatusCode::FORBIDDEN, "Ask for the video at 127.0.0.1 or localhost\n").into_response();
    }
    let Ok(seat) = site.seats.clone().try_acquire_owned() else { return full() };
    let wanted = arrows.is_none_or(|given| !["0", "no", "off", "false"].contains(&given.to_lowercase().as_str()));
    let feed = if wanted { &feeds.marked } else { &feeds.plain };
    let parts = futures_util::stream::unfold((feed.subscribe(), seat), async |(mut feed, seat)| {
        feed.changed().await.ok()?;
        let jpeg = feed.borrow_and_update().clone();
        let head = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
        Some((anyhow::Ok([head.as_bytes(), &jpeg, b"\r\n"].concat()), (feed, seat)))
    });
    ([(header::CONTENT_TYPE, "multipart/x-mixed-replace; boundary=frame")], Body::from_stream(parts)).into_response()
}
