//! `kibitz cameras`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use anyhow::Result;

use crate::capture::camera;

pub fn run() -> Result<()> {
    camera::find(None)?;
    let mut out = std::io::stdout();
    for camera in camera::list() {
        let mut sizes = BTreeMap::<_, BTreeSet<_>>::new();
        for format in camera.formats().unwrap_or_default() {
            sizes.entry(format.format()).or_default().insert((format.width(), format.height()));
        }
        match camera.connect_in_best_format().map(|connected| connected.camera_format()) {
            Ok(best) => writeln!(out, "{}: {} (Kibitz uses {best})", camera.index, camera.name)?,
            Err(cause) => tracing::warn!("{}: {} cannot be used: {cause}", camera.index, camera.name),
        }
        for (format, sizes) in sizes {
            let sizes: Vec<String> = sizes.iter().map(|(width, height)| format!("{width}×{height}")).collect();
            writeln!(out, "    {format} {}", sizes.join(" "))?;
        }
    }
    Ok(())
}
