//! A tournament as its event file plans it. docs/tournaments.md describes the file.

mod file;
mod pairings;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use glam::DVec2;
use url::Url;

use self::file::Reader;
pub use self::pairings::Pairing;
use crate::text;

pub const EXAMPLE: &str = include_str!("event.toml");

#[derive(Clone, PartialEq)]
pub struct Board {
    pub number: usize,
    pub source: PathBuf,
    pub corners: Option<[DVec2; 4]>,
    pub machine: Option<String>,
}

#[derive(Clone, Default, PartialEq)]
pub struct Round {
    pub lichess: Option<String>,
    pub pairings: BTreeMap<usize, Pairing>,
}

#[derive(Clone, PartialEq)]
pub struct Broker {
    pub host: String,
    pub port: u16,
    pub topic: String,
}

/// What cannot change without a restart.
#[derive(Clone, PartialEq)]
pub struct Setup {
    pub name: String,
    pub site: Option<String>,
    pub listen: SocketAddr,
    pub folder: PathBuf,
    pub delay: u32,
    pub evaluation: bool,
    pub engine: Option<PathBuf>,
    pub boards: Vec<Board>,
    pub lichess: Url,
    pub broker: Option<Broker>,
}

#[derive(Clone)]
pub struct Plan {
    pub setup: Setup,
    pub first_round: u32,
    pub wait: bool,
    pub rounds: BTreeMap<u32, Round>,
}

impl Plan {
    /// `here` says whose cameras are on this computer, if their sources should be checked.
    pub fn read(path: &Path, here: Option<Option<&str>>) -> Result<Self> {
        ensure!(path.exists(), "there is no event file {}: `kibitz serve --init` writes one", path.display());
        Reader { path, text: &text::read(path, 5)? }.plan(here)
    }
}

pub fn is_loopback(url: &Url) -> bool {
    url.host_str().is_some_and(|host| {
        host == "localhost" || host.trim_matches(['[', ']']).parse().is_ok_and(|ip: std::net::IpAddr| ip.is_loopback())
    })
}
