//! Takes connections, and keeps idle or countless ones from using up the file handles that recording needs.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use axum::Router;
use axum::serve::Listener;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::sync::Semaphore;

/// Besides WebSockets. A browser opens up to six while it loads a page.
const MOST_CONNECTIONS: usize = 3000;
/// Far longer than any client takes to send a request.
const LONGEST_IDLE: Duration = Duration::from_secs(10);
/// Room for every connection and viewer, and for the most cameras.
const FILE_HANDLES: u64 = 16_384;

/// On a thread of its own, until the process ends.
pub fn serve(listener: std::net::TcpListener, routes: Router) -> Result<()> {
    // The usual limit is 1024, or 256 on macOS.
    rlimit::increase_nofile_limit(FILE_HANDLES)?;
    listener.set_nonblocking(true)?;
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    let listener = runtime.block_on(async { tokio::net::TcpListener::from_std(listener) })?;
    std::thread::spawn(move || runtime.block_on(accept(listener, routes)));
    Ok(())
}

async fn accept(mut listener: tokio::net::TcpListener, routes: Router) {
    let room = Arc::new(Semaphore::new(MOST_CONNECTIONS));
    let mut http = hyper::server::conn::http1::Builder::new();
    http.timer(TokioTimer::new()).header_read_timeout(LONGEST_IDLE);
    loop {
        let (stream, _) = Listener::accept(&mut listener).await;
        let Ok(place) = room.clone().try_acquire_owned() else { continue };
        stream.set_nodelay(true).unwrap_or_default();
        let connection = http.serve_connection(TokioIo::new(stream), TowerToHyperService::new(routes.clone()));
        tokio::spawn(async move {
            // A viewer who leaves rudely is no fault of ours.
            let _ = connection.with_upgrades().await;
            drop(place);
        });
    }
}
