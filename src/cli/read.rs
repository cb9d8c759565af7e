use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;

use super::options::{self, GameFlags, Hints, Models, OptionSet};
use crate::games::{Description, Game, Job, Reader, Settings};
use crate::vision::{Picture, photo};

#[derive(clap::Args)]
pub struct Arguments {
    /// JPEG, PNG or WebP photos
    #[arg(required = true, value_name = "IMAGE")]
    images: Vec<PathBuf>,
    /// Print a line of JSON for each photo
    #[arg(long)]
    json: bool,
    /// Save each photo here, with the reading and the best move drawn in
    #[arg(long, value_name = "FOLDER")]
    annotate: Option<PathBuf>,
    #[command(flatten)]
    models: Models,
    #[command(flatten)]
    hints: Hints,
    #[command(flatten)]
    flags: GameFlags<ReadFlags>,
}

struct ReadFlags;

impl OptionSet for ReadFlags {
    type Of<G: Game> = G::ReadOptions;
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.models.game.run(arguments)
}

impl Job for &Arguments {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let options = self.flags.only_of::<G>()?;
        let mut reader =
            G::reader(&Settings { models: self.models.model.clone(), hints: !self.hints.no_hints, options })?;
        // An annotated picture must replace neither a photo nor one written before it.
        let mut taken = self.images.iter().flat_map(|image| image.canonicalize()).collect();
        let (progress, mut unread) = (options::progress(self.images.len())?, 0);
        for image in &self.images {
            let outcome = photo::load(image).and_then(|picture| {
                let description = reader.describe(&Arc::new(picture), self.annotate.is_some())?;
                if let Some((annotated, folder)) = description.annotated.as_ref().zip(self.annotate.as_ref()) {
                    save(annotated, folder, image, &mut taken)?;
                }
                Ok(description)
            });
            unread += usize::from(outcome.is_err());
            progress.suspend(|| print(image, outcome, self))?;
            progress.inc(1);
        }
        progress.finish_and_clear();
        match self.images.len() {
            1 if unread == 1 => Err(anyhow::Error::msg(super::Reported)),
            all => {
                ensure!(unread == 0, "{unread} of {all} photos could not be read");
                Ok(())
            }
        }
    }
}

fn print(image: &Path, outcome: Result<Description>, arguments: &Arguments) -> Result<()> {
    let (name, mut out) = (image.to_string_lossy(), std::io::stdout());
    if let Err(error) = &outcome {
        let cause = format!("{error:#}");
        eprintln!("kibitz: {}{cause}", if cause.contains(&*name) { String::new() } else { format!("{name}: ") });
    }
    if arguments.json {
        let mut line = outcome.map_or_else(|error| json!({"error": format!("{error:#}")}), |read| read.json);
        line["image"] = name.into();
        writeln!(out, "{line}")?;
    } else if let Ok(Description { text, .. }) = outcome {
        writeln!(out, "{}", if arguments.images.len() > 1 { format!("{name}\n{text}\n") } else { text })?;
    }
    Ok(())
}

fn save(annotated: &Picture, folder: &Path, image: &Path, taken: &mut HashSet<PathBuf>) -> Result<()> {
    let fault = |cause| anyhow!("cannot write in {} ({cause}): check --annotate", folder.display());
    let folder = std::fs::create_dir_all(folder).and_then(|()| folder.canonicalize()).map_err(fault)?;
    let stem = image.file_stem().unwrap_or_default().to_string_lossy();
    let suffixes = std::iter::once(String::new()).chain((2..).map(|number| format!("-{number}")));
    let mut paths = suffixes.map(|suffix| folder.join(format!("{stem}-read{suffix}.jpg")));
    let path = paths.find(|path| taken.insert(path.clone())).unwrap_or_default();
    std::fs::write(path, annotated.jpeg(90)?).map_err(fault)
}
