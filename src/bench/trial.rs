//! A run of this program, and the figures that it gives.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

/// This program, run in a folder with `--stats`.
pub struct Trial {
    child: Child,
    stats: PathBuf,
}

impl Trial {
    pub fn start(folder: &Path, arguments: &[&str], source: &Path) -> Result<Self> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(arguments)
            .arg(source)
            .args(["--stats", "stats.json"])
            .current_dir(folder)
            .env("XDG_CONFIG_HOME", folder)
            .env("KIBITZ_DATA", folder);
        Ok(Self {
            child: command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?,
            stats: folder.join("stats.json"),
        })
    }

    /// What `pick` finds in the lines that it prints, until there are so many. Later lines are dropped.
    pub fn printed(&mut self, count: usize, pick: impl Fn(&str) -> Option<&str>) -> Result<Vec<String>> {
        let mut lines = BufReader::new(self.child.stdout.take().context("no output")?).lines().map_while(Result::ok);
        let picked = Vec::from_iter(lines.by_ref().filter_map(|line| pick(&line).map(String::from)).take(count));
        ensure!(picked.len() == count, "a trial did not start: try `kibitz doctor`");
        std::thread::spawn(|| lines.count());
        Ok(picked)
    }

    pub fn interrupted(self) -> Result<Value> {
        Command::new("kill").args(["-INT", &self.child.id().to_string()]).status().context("cannot stop the trial")?;
        self.finished()
    }

    pub fn finished(mut self) -> Result<Value> {
        self.child.stdout.take().map(|mut output| std::io::copy(&mut output, &mut std::io::sink())).transpose()?;
        ensure!(self.child.wait()?.success(), "a trial failed: try `kibitz doctor`");
        Ok(serde_json::from_slice(&std::fs::read(&self.stats)?)?)
    }
}

impl Drop for Trial {
    fn drop(&mut self) {
        // Either fails only if it has ended already.
        let _ = (self.child.kill(), self.child.wait());
    }
}

pub fn number(stats: &Value, name: &str) -> f64 {
    stats[name].as_f64().unwrap_or(f64::NAN)
}

/// The value that this share of them do not exceed.
pub fn percentile(mut values: Vec<f64>, share: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    values.get(((values.len() as f64 * share).ceil() as usize).saturating_sub(1)).copied().unwrap_or(f64::NAN)
}
