//! Addresses to listen on, and the names by which a server may be asked for.

use std::net::{IpAddr, Ipv4Addr, SocketAddr, ToSocketAddrs};

use anyhow::{Context, Result};
use url::Url;

/// A port alone means loopback.
pub fn to_listen_on(text: &str) -> Result<SocketAddr> {
    if let Ok(port) = text.trim().trim_start_matches(':').parse() {
        return Ok(SocketAddr::new(Ipv4Addr::LOCALHOST.into(), port));
    }
    text.trim().to_socket_addrs().ok().and_then(Iterator::min).with_context(|| {
        format!("{text} is no address: write it as 127.0.0.1:8080, or 0.0.0.0:8080 for the whole network")
    })
}

/// A host or an origin from `--allow`.
#[derive(Clone, PartialEq)]
pub enum Allowed {
    /// With any scheme and port.
    Host(String),
    Origin(Url),
    /// The origin that browsers give for a page in a local file.
    LocalFiles,
}

impl Allowed {
    pub fn named(text: &str) -> Result<Self> {
        let text = text.trim();
        let allowed = if text.eq_ignore_ascii_case("null") {
            Some(Self::LocalFiles)
        } else if text.contains("://") {
            Url::parse(text).ok().filter(|url| url.origin().is_tuple()).map(Self::Origin)
        } else {
            host_in(text).map(Self::Host)
        };
        allowed.filter(|_| !text.contains('*')).with_context(|| {
            format!("{text} is no host or origin: write it as club.example or https://club.example, with no *")
        })
    }

    pub fn has_host(&self, host: &str) -> bool {
        match self {
            Self::Host(name) => name == host,
            Self::Origin(url) => url.host_str() == Some(host),
            Self::LocalFiles => false,
        }
    }

    pub fn has_origin(&self, origin: &str) -> bool {
        match self {
            Self::Host(name) => Url::parse(origin).is_ok_and(|given| given.host_str() == Some(name)),
            Self::Origin(url) => Url::parse(origin).is_ok_and(|given| given.origin() == url.origin()),
            Self::LocalFiles => origin == "null",
        }
    }
}

/// The host of `HOST` or `HOST:PORT`, in lower case.
pub fn host_in(authority: &str) -> Option<String> {
    Url::parse(&format!("http://{authority}")).ok()?.host_str().map(String::from)
}

pub fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|host| host == "localhost" || ip_in(host).is_some_and(|ip| ip.is_loopback()))
}

pub fn ip_in(host: &str) -> Option<IpAddr> {
    host.trim_matches(['[', ']']).parse().ok()
}
