use std::collections::HashSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};
use serde_json::json;
use shakmaty::Color;

use super::options::{self, Hints, Known, Reading};
use crate::games::{Description, Game, Job, Reader, Settings, Words};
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
    reading: Reading,
    #[command(flatten)]
    hints: Hints,
    /// The side to move, white or black [default: a best move for each]
    #[arg(long, value_name = "SIDE", value_parser = side, help_heading = "Chess")]
    turn: Option<Color>,
    #[command(flatten)]
    known: Known,
    #[command(flatten)]
    words: Words,
    /// How many plays to give [default: 10, or all with --json]
    #[arg(long, value_name = "COUNT", help_heading = "Scrabble", value_parser = clap::value_parser!(u16).range(1..))]
    top: Option<u16>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.reading.models.game.run(arguments)
}

impl Job for &Arguments {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let (hints, engine) = (!self.hints.no_hints, self.hints.engine.clone());
        let Known { corners, white_side } = self.known;
        let (turn, words, top) = (self.turn, self.words.clone(), self.top);
        let settings = Settings { hints, engine, corners, white_side, turn, words, top, ..self.reading.settings() };
        options::refuse_other_flags::<G>(&settings);
        let mut reader = G::Reader::open(&settings)?;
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

fn side(text: &str) -> Result<Color, &'static str> {
    match text.trim().to_lowercase().as_str() {
        "w" | "white" => Ok(Color::White),
        "b" | "black" => Ok(Color::Black),
        _ => Err("give white or black"),
    }
}
