//! The files that the pages are made of. They are the same for everyone, and hold nothing of any game.

use anyhow::Result;
use axum::Router;
use axum::body::Bytes;
use axum::http::header;
use axum::response::{Html, IntoResponse, Response};
use axum::routing::get;

use super::pieces;
use crate::games::Kind;

pub const PUBLIC_PAGE: &str = include_str!("pages/page.html");

macro_rules! files {
    ($($name:literal,)*) => {
        &[$(($name, include_str!(concat!("pages/", $name))),)*]
    };
}

const FILES: &[(&str, &str)] = files! {
    "cards.js",
    "dom.js",
    "operator.css",
    "operator.js",
    "site.css",
    "site.js",
};

pub fn routes() -> Result<Router> {
    let file = |kind: &'static str, bytes: Bytes| get(([(header::CONTENT_TYPE, kind)], bytes));
    let mut routes = Router::new()
        .route("/", get(Html(PUBLIC_PAGE)))
        .route("/operator", get(async || operator_page()))
        .route("/pieces.svg", file("image/svg+xml", pieces::sprite()?.into()))
        .route("/games.js", file("text/javascript", list_of_games().into()));
    for &(name, text) in FILES {
        let kind = if name.ends_with(".css") { "text/css" } else { "text/javascript" };
        routes = routes.route(&format!("/{name}"), file(kind, text.into()));
    }
    for game in Kind::ALL {
        routes = routes.route(&format!("/{}.js", game.name()), file("text/javascript", game.page_script().into()));
    }
    Ok(routes)
}

/// A module that gives each game's page script under the game's name.
fn list_of_games() -> String {
    Kind::ALL.iter().map(|game| format!("export * as {0} from \"/{0}.js\";\n", game.name())).collect()
}

fn operator_page() -> Response {
    let page = PUBLIC_PAGE.replace("/site.js", "/operator.js").replace("/site.css", "/operator.css");
    ([(header::X_FRAME_OPTIONS, "DENY")], Html(page)).into_response()
}
