//! The operator's routes. The token travels in a header and never in a cookie, so another site cannot borrow it.

use std::sync::Arc;

use anyhow::{Result, ensure};
use axum::Router;
use axum::body::Bytes;
use axum::extract::{Path, Query, Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{Next, from_fn_with_state};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use base64::Engine as _;
use jiff::Timestamp;
use subtle::ConstantTimeEq;

use super::console::Console;
use super::server;
use crate::outlets::show::Choice;

const SHORTEST_TOKEN: usize = 16;
const LONGEST_REQUEST: usize = 64 << 10;

type Shared = State<Arc<dyn Console>>;

/// New at each start, unless KIBITZ_TOKEN gives one.
pub fn token() -> Result<String> {
    if let Ok(given) = std::env::var("KIBITZ_TOKEN") {
        let is_fit = given.len() >= SHORTEST_TOKEN
            && given.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_".contains(letter));
        ensure!(is_fit, "KIBITZ_TOKEN must be at least {SHORTEST_TOKEN} letters and digits: lengthen it, or unset it");
        return Ok(given);
    }
    let mut secret = [0; 18];
    getrandom::fill(&mut secret).map_err(|cause| anyhow::anyhow!("cannot make a token ({cause}): set KIBITZ_TOKEN"))?;
    Ok(base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(secret))
}

pub fn routes(console: Arc<dyn Console>, token: &str) -> Router {
    Router::new()
        .route("/operator/state", get(state))
        .route("/operator/order", post(order))
        .route("/operator/camera/{board}", get(camera))
        .route("/operator/picture/{board}/{seen}", get(picture))
        .route("/operator/games.pgn", get(export))
        .route_layer(from_fn_with_state(Arc::from(format!("Bearer {token}")), admit))
        .layer(axum::extract::DefaultBodyLimit::max(LONGEST_REQUEST))
        .route("/operator", get(async || server::operator_page()))
        .with_state(console)
}

async fn admit(State(wanted): State<Arc<str>>, request: Request, next: Next) -> Response {
    let given = request.headers().get(header::AUTHORIZATION).map_or(&[][..], |given| given.as_bytes());
    if given.ct_eq(wanted.as_bytes()).into() {
        next.run(request).await
    } else {
        (StatusCode::UNAUTHORIZED, "Open the operator's address that Kibitz printed when it started").into_response()
    }
}

/// Away from the thread that serves viewers, as the console may wait for a disk or a camera.
async fn answer<T: Into<Bytes> + Send + 'static>(
    kind: &'static str,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Response {
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(|crash| Err(crash.into())) {
        Ok(body) => ([(header::CONTENT_TYPE, kind)], body.into()).into_response(),
        Err(refusal) => (StatusCode::BAD_REQUEST, format!("{refusal:#}")).into_response(),
    }
}

async fn state(State(console): Shared, Query(choice): Query<Choice>) -> Response {
    answer("application/json", move || Ok(console.state(choice.round).to_string())).await
}

async fn order(State(console): Shared, body: Bytes) -> Response {
    answer("text/plain", move || console.carry_out(serde_json::from_slice(&body)?).map(|()| "")).await
}

async fn camera(State(console): Shared, Path(board): Path<usize>) -> Response {
    answer("image/jpeg", move || console.camera(board)).await
}

async fn picture(State(console): Shared, Path((board, seen)): Path<(usize, Timestamp)>) -> Response {
    answer("image/jpeg", move || console.picture(board, seen)).await
}

async fn export(State(console): Shared, Query(choice): Query<Choice>) -> Response {
    answer("text/plain; charset=utf-8", move || Ok(console.export(choice.round))).await
}
