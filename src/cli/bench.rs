use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

use crate::bench::chess::{clip, long_game, serving};
use crate::bench::watching;
use crate::games::{Game, Job, Kind};
use crate::timing::median_seconds;
use crate::vision::model::Model;

const STANDARD_SECONDS: f64 = 165.0;

#[derive(clap::Args)]
pub struct Arguments {
    /// A video of a game, or `demo` [default: for chess, the demo at 30 frames a second with a move every five
    /// seconds; otherwise the demo]
    source: Option<PathBuf>,
    /// The game on the table
    #[arg(long, default_value = "chess", ignore_case = true)]
    game: Kind,
    /// Also time frames on their way to a window
    #[arg(long)]
    window: bool,
    /// Time `serve` instead, with each of these numbers of boards, as in 1,8
    #[arg(long, value_name = "COUNTS", value_delimiter = ',', conflicts_with_all = ["game", "window"], value_parser = clap::value_parser!(u8).range(1..=200))]
    boards: Vec<u8>,
    /// The viewers of those boards
    #[arg(long, value_name = "COUNT", default_value_t = 0, requires = "boards", value_parser = clap::value_parser!(u16).range(..=800))]
    viewers: u16,
    /// Time this net instead, on one thread
    #[arg(long, value_name = "FILE", exclusive = true)]
    model: Option<PathBuf>,
}

pub fn run(arguments: &Arguments) -> Result<()> {
    let Some(path) = &arguments.model else { return arguments.game.run(arguments) };
    let model = Model::open(path)?;
    let planes = vec![128.0; 3 * model.width * model.height];
    model.run(&planes)?;
    Ok(writeln!(std::io::stdout(), "{:.3} ms a picture", 1000.0 * median_seconds(|| model.run(&planes)))?)
}

impl Job for &Arguments {
    type Output = Result<()>;

    fn run<G: Game>(self) -> Result<()> {
        let (folder, out) = (tempfile::tempdir()?, &mut std::io::stdout());
        let standard = |frame_rate, seconds| {
            eprintln!("Making the standard clip");
            clip::write(&folder.path().join("clip.mp4"), frame_rate, seconds).map(|()| folder.path().join("clip.mp4"))
        };
        let source = match &self.source {
            Some(source) => source.clone(),
            None if !self.boards.is_empty() => standard(serving::FRAME_RATE, serving::SECONDS)?,
            None if self.game == Kind::Chess => standard(30, STANDARD_SECONDS)?,
            None => "demo".into(),
        };
        if !self.boards.is_empty() {
            ensure!(source.is_file(), "--boards needs a video file: name one, or leave it out");
            return self
                .boards
                .iter()
                .try_for_each(|&boards| serving::run(&source, boards.into(), self.viewers.into(), out));
        }
        let whole_ply = watching::run::<G>(&source, out)?;
        if self.game == Kind::Chess {
            long_game::run(whole_ply, out)?;
        }
        if self.window { watching::window::<G>(&source, out) } else { Ok(()) }
    }
}
