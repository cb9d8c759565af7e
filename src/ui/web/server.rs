//! The public routes. No viewer can hold up another.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, TcpListener, ToSocketAddrs};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, anyhow};
use axum::Router;
use axum::body::{Body, Bytes};
use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{Path, Query, State};
use axum::http::{HeaderMap, HeaderValue, StatusCode, header};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;
use tokio::sync::{Semaphore, watch};
use tokio::time::timeout;

use super::{connections, pieces};
use crate::outlets::show::{Choice, Round, Show};

pub const MOST_VIEWERS: usize = 900;
/// A page that hears nothing for twice this long reconnects, and a viewer who takes nothing for as long is dropped.
const HEARTBEAT: Duration = Duration::from_secs(10);
const POLICY: &str =
    "default-src 'self'; img-src 'self' blob: data:; connect-src 'self' ws: wss:; base-uri 'none'; form-action 'none'";
const PAGE: &str = include_str!("pages/page.html");
const FILES: [(&str, &str, &str); 6] = [
    ("/site.css", "text/css", include_str!("pages/site.css")),
    ("/site.js", "text/javascript", include_str!("pages/site.js")),
    ("/cards.js", "text/javascript", include_str!("pages/cards.js")),
    ("/dom.js", "text/javascript", include_str!("pages/dom.js")),
    ("/operator.js", "text/javascript", include_str!("pages/operator.js")),
    ("/operator.css", "text/css", include_str!("pages/operator.css")),
];

/// The latest of everything. A viewer who falls behind skips to it, so nothing queues.
pub struct Site {
    pub show: watch::Sender<Arc<Show>>,
    /// JPEGs without and with arrows, if there is video.
    pub video: Option<[watch::Sender<Bytes>; 2]>,
    address: SocketAddr,
    seats: Arc<Semaphore>,
}

/// A port alone means loopback.
pub fn address(text: &str) -> Result<SocketAddr> {
    let port =
        text.trim().trim_start_matches(':').parse().map(|port| SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    let named = || text.trim().to_socket_addrs().ok()?.min();
    port.ok().or_else(named).with_context(|| {
        format!("{text} is no address: write it as 127.0.0.1:8080, or 0.0.0.0:8080 for the whole network")
    })
}

pub struct Server {
    listener: TcpListener,
    pub site: Arc<Site>,
}

impl Server {
    pub fn bind(address: SocketAddr, has_video: bool) -> Result<Self> {
        let listener = TcpListener::bind(address)
            .map_err(|cause| anyhow!("cannot listen on {address} ({cause}): choose another port"))?;
        let (video, seats) = (has_video.then(Default::default), Arc::new(Semaphore::new(MOST_VIEWERS)));
        let site = Arc::new(Site { show: watch::Sender::default(), video, address: listener.local_addr()?, seats });
        Ok(Self { listener, site })
    }

    /// Serves `more` routes too, until the process ends.
    pub fn start(self, more: Router) -> Result<()> {
        let sprite = Bytes::from(pieces::sprite()?);
        let mut routes = Router::new()
            .route("/", get(Html(PAGE)))
            .route("/board/{board}", get(board_page))
            .route("/overlay/{board}", get(board_page))
            .route("/pieces.svg", get(([(header::CONTENT_TYPE, "image/svg+xml")], sprite)))
            .route("/state.json", get(state))
            .route("/live", get(live))
            .route("/video", get(video))
            .route("/{file}", get(records));
        for (path, kind, text) in FILES {
            routes = routes.route(path, get(([(header::CONTENT_TYPE, kind)], text)));
        }
        let routes = routes.with_state(self.site).merge(more).layer(axum::middleware::map_response(guarded));
        connections::serve(self.listener, routes)
    }
}

impl Site {
    /// Where a browser on this machine finds it.
    pub fn url(&self) -> String {
        let host = if self.address.ip().is_unspecified() { Ipv4Addr::LOCALHOST.into() } else { self.address.ip() };
        format!("http://{}", SocketAddr::new(host, self.address.port()))
    }

    pub fn now(&self) -> Arc<Show> {
        self.show.borrow().clone()
    }
}

async fn guarded(mut response: Response) -> Response {
    let headers = response.headers_mut();
    headers.entry(header::CONTENT_SECURITY_POLICY).or_insert(HeaderValue::from_static(POLICY));
    headers.insert(header::X_CONTENT_TYPE_OPTIONS, HeaderValue::from_static("nosniff"));
    headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
    response
}

pub fn operator_page() -> Response {
    let page = PAGE.replace("/site.js", "/operator.js").replace("/site.css", "/operator.css");
    ([(header::X_FRAME_OPTIONS, "DENY")], Html(page)).into_response()
}

fn missing(what: &str) -> Response {
    (StatusCode::NOT_FOUND, format!("There is no such {what}\n")).into_response()
}

/// Before the first round no board is known, and a page may wait for any.
async fn board_page(State(site): State<Arc<Site>>, Path(board): Path<usize>) -> Response {
    let rounds = &site.now().rounds;
    let is_known = board > 0 && rounds.is_empty() || rounds.values().any(|round| round.contains_key(&board));
    if is_known { Html(PAGE).into_response() } else { missing("board") }
}

async fn state(State(site): State<Arc<Site>>, Query(choice): Query<Choice>) -> Response {
    ([(header::CONTENT_TYPE, "application/json")], site.now().message(choice, &Round::new())).into_response()
}

/// `games.pgn` and `game-K.pgn`, or the same for another game's format.
async fn records(State(site): State<Arc<Site>>, Path(file): Path<String>, Query(choice): Query<Choice>) -> Response {
    let show = site.now();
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
    let shows = site.show.subscribe();
    socket.read_buffer_size(1024).write_buffer_size(0).max_message_size(1024).max_frame_size(1024).on_upgrade(
        async move |socket| {
            keep_posted(socket, shows, choice).await;
            drop(seat);
        },
    )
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
    let Some(feeds) = &site.video else { return missing("video") };
    // Another site can point a name of its own at this machine, and would then be let in to see the camera.
    let host =
        headers.get(header::HOST).and_then(|host| url::Url::parse(&format!("http://{}", host.to_str().ok()?)).ok());
    let is_own = |name: &str| name == "localhost" || name.trim_matches(['[', ']']).parse::<IpAddr>().is_ok();
    if site.address.ip().is_loopback() && !host.is_some_and(|url| url.host_str().is_some_and(is_own)) {
        return (StatusCode::FORBIDDEN, "Ask for the video at 127.0.0.1 or localhost\n").into_response();
    }
    let Ok(seat) = site.seats.clone().try_acquire_owned() else { return full() };
    let wanted = arrows.is_none_or(|given| !["0", "no", "off", "false"].contains(&given.to_lowercase().as_str()));
    let parts =
        futures_util::stream::unfold((feeds[usize::from(wanted)].subscribe(), seat), async |(mut feed, seat)| {
            feed.changed().await.ok()?;
            let jpeg = feed.borrow_and_update().clone();
            let head = format!("--frame\r\nContent-Type: image/jpeg\r\nContent-Length: {}\r\n\r\n", jpeg.len());
            Some((anyhow::Ok([head.as_bytes(), &jpeg, b"\r\n"].concat()), (feed, seat)))
        });
    ([(header::CONTENT_TYPE, "multipart/x-mixed-replace; boundary=frame")], Body::from_stream(parts)).into_response()
}
