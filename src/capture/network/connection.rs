//! How a camera is reached: whether through a proxy, and whether its certificate is checked.

use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use base64::Engine as _;
use gstreamer::prelude::*;
use gstreamer::{self as gst, glib};
use ureq::config::RedirectAuthHeaders;
use ureq::http::Response;
use ureq::tls::{RootCerts, TlsConfig, TlsProvider};
use url::{Position, Url};

use super::jitter;
use crate::system::address::is_local;

/// Milliseconds that an RTSP stream is buffered for. The default of two seconds would show every move late.
const RTSP_LATENCY: u32 = 200;
const RTSP_PORT: u16 = 554;
const RTSPS_PORT: u16 = 322;
/// A camera that is there answers far sooner.
const PATIENCE: Duration = Duration::from_secs(4);

/// No authority signs for an address on the local network, so a camera there can only have a certificate of its own.
fn takes_any_certificate(url: &Url) -> bool {
    is_local(url)
}

/// A proxy could not reach back into this network.
fn avoids_proxy(url: &Url) -> bool {
    let is_excepted = |proxy: ureq::Proxy| without_login(url).parse().is_ok_and(|uri| proxy.is_no_proxy(&uri));
    is_local(url) || ureq::Proxy::try_from_env().is_some_and(is_excepted)
}

/// Whether nothing takes a connection there. Asking so costs a hundredth of what opening the camera does.
pub fn is_unreachable(url: &Url) -> bool {
    let is_direct = avoids_proxy(url) || ureq::Proxy::try_from_env().is_none();
    let usual_port = || Some(if url.scheme() == "rtsps" { RTSPS_PORT } else { RTSP_PORT });
    let is_taken = |address: &SocketAddr| TcpStream::connect_timeout(address, PATIENCE).is_ok();
    is_direct && url.socket_addrs(usual_port).is_ok_and(|addresses| !addresses.iter().any(is_taken))
}

/// For the element with which GStreamer fetches the address.
pub fn set_up(source: &gst::Element, url: &Url) {
    match source.factory().map(|factory| factory.name()).as_deref() {
        Some("rtspsrc") => {
            source.set_property("latency", RTSP_LATENCY);
            // UDP smears the picture when Wi-Fi drops a packet.
            source.set_property_from_str("protocols", "tcp");
            if takes_any_certificate(url) {
                source.set_property_from_str("tls-validation-flags", "0");
            }
            jitter::avoid_deadlock(source);
        }
        Some("souphttpsrc") => {
            source.set_property("ssl-strict", !takes_any_certificate(url));
            if avoids_proxy(url) {
                // With none at all, it would still ask the system for one.
                source.set_property("proxy", "direct://");
            }
        }
        _ => {}
    }
}

/// Asks as GStreamer would, but tells more of the answer. A password is sent only to a camera that asks for it in
/// the Basic way, as one that uses Digest means it not to cross the network.
pub fn get(url: &Url) -> Result<Response<ureq::Body>, ureq::Error> {
    let agent = agent(url);
    let answer = agent.get(without_login(url)).call()?;
    let challenge = answer.headers().get("WWW-Authenticate").and_then(|value| value.to_str().ok());
    if url.password().is_none() || !challenge.is_some_and(|text| text.to_lowercase().starts_with("basic")) {
        return Ok(answer);
    }
    let login = glib::uri_unescape_string(&url[Position::BeforeUsername..Position::AfterPassword], None::<&str>)
        .unwrap_or_default();
    let login = base64::engine::general_purpose::STANDARD.encode(login);
    agent.get(without_login(url)).header("Authorization", format!("Basic {login}")).call()
}

fn agent(url: &Url) -> ureq::Agent {
    let tls = TlsConfig::builder()
        .provider(TlsProvider::NativeTls)
        .root_certs(RootCerts::PlatformVerifier)
        .disable_verification(takes_any_certificate(url));
    let config = ureq::Agent::config_builder()
        .tls_config(tls.build())
        .proxy(ureq::Proxy::try_from_env().filter(|_| !avoids_proxy(url)))
        .http_status_as_error(false)
        .redirect_auth_headers(RedirectAuthHeaders::SameHost)
        .timeout_global(Some(PATIENCE));
    config.build().into()
}

fn without_login(url: &Url) -> String {
    format!("{}://{}", url.scheme(), &url[Position::BeforeHost..Position::AfterQuery])
}
