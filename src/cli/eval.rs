use std::io::Write;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, anyhow, ensure};

use super::options::{self, GameFlags, Models, OptionSet};
use crate::evaluate::report::{self, Case};
use crate::evaluate::{Examiner, Example, Figures, Illustration};
use crate::games::{Game, Job, Settings};
use crate::vision::photo;

const UNREAD_PICTURE_WIDTH: usize = 800;

#[derive(clap::Args)]
pub struct Arguments {
    /// A folder with labels.jsonl in or below it, or with ChessReD's annotations.json
    folder: PathBuf,
    /// ChessReD's split: train, val or test, or as in chessred2k/test [default: test]
    #[arg(long)]
    split: Option<String>,
    /// The HTML report
    #[arg(long, value_name = "FILE", default_value = "kibitz-eval.html")]
    report: PathBuf,
    /// How many of the worst pictures the report shows
    #[arg(long, value_name = "COUNT", default_value_t = 8, value_parser = clap::value_parser!(u8).range(..=100))]
    worst: u8,
    /// Print the figures as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    models: Models,
    #[command(flatten)]
    flags: GameFlags<EvalFlags>,
}

struct EvalFlags;

impl OptionSet for EvalFlags {
    type Of<G: Game> = G::EvalOptions;
}

pub fn run(arguments: &Arguments) -> Result<()> {
    arguments.models.game.run(arguments)
}

impl Job for &Arguments {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let options = self.flags.only_of::<G>()?.into();
        evaluate(&G::reader(&Settings { models: self.models.model.clone(), hints: false, options })?, self)
    }
}

fn evaluate<E: Examiner>(examiner: &E, arguments: &Arguments) -> Result<()> {
    let Arguments { folder, report: path, .. } = arguments;
    let is_page = path.extension().is_some_and(|given| ["html", "htm"].iter().any(|e| given.eq_ignore_ascii_case(e)));
    ensure!(is_page && path.with_file_name(".").is_dir(), "--report must name an .html file in a folder that exists");
    let examples = examiner.examples(folder, arguments.split.as_deref())?;
    ensure!(!examples.is_empty(), "{} holds no labels: name a folder with a labels.jsonl", folder.display());
    if let Some(missing) = examples.iter().find(|example| !example.image.is_file()) {
        return Err(anyhow!("{} is labelled but missing: add it, or remove its label", missing.image.display()));
    }
    let progress = options::progress(examples.len())?;
    let mark = |example: &Example<E::Label>| Ok(examiner.mark(&Arc::new(photo::load(&example.image)?), &example.label));
    let marks: Vec<_> = progress.wrap_iter(examples.iter()).map(mark).collect::<Result<_>>()?;
    progress.finish_and_clear();
    let figures = Figures::new(E::REGION, examiner.properties(), &marks);
    writeln!(
        std::io::stdout(),
        "{}",
        if arguments.json { serde_json::to_string(&figures)? } else { figures.to_string().trim_end().into() }
    )?;

    let mut ranked: Vec<_> = marks.iter().map(|marks| marks.mistakes()).zip(&examples).collect();
    ranked.sort_by_key(|(mistakes, _)| std::cmp::Reverse(*mistakes));
    let case = |(mistakes, example): (usize, &Example<E::Label>)| {
        let picture = Arc::new(photo::load(&example.image)?);
        let name = example.image.strip_prefix(folder).unwrap_or(&example.image).display().to_string();
        let (illustration, failure) = match examiner.illustrate(&picture, &example.label) {
            Ok(illustration) => (illustration, None),
            Err(failure) => {
                let annotated = picture.with_width(UNREAD_PICTURE_WIDTH)?;
                (Illustration { annotated, saliency: Vec::new() }, Some(failure.to_string()))
            }
        };
        Ok(Case { name, mistakes, illustration, failure })
    };
    let worst: Vec<Case> = ranked.into_iter().take(arguments.worst.into()).map(case).collect::<Result<_>>()?;
    std::fs::write(path, report::page(&folder.display().to_string(), &figures, &worst)?)
        .map_err(|cause| anyhow!("cannot write {} ({cause}): name another with --report", path.display()))?;
    eprintln!("Report: {}", path.display());
    Ok(())
}
