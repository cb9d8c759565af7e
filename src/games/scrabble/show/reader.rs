//! What `read`, `eval` and `bench` say about a photo of a board.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use glam::DVec2;
use serde_json::json;

use super::draw::{self, Overlay};
use super::examine::{self, Label};
use crate::evaluate::{self, Examiner, Example, Illustration, Marks, Property};
use crate::games::scrabble::options::{Rank, ReadOptions};
use crate::games::scrabble::rules::board::{Board, Tiles};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::square::{self, SIDE};
use crate::games::scrabble::rules::suggest::{self, NO_PLAY, Suggestion, TOP_PLAYS};
use crate::games::scrabble::rules::{rack, word_list};
use crate::games::scrabble::see::read::SquareReader;
use crate::games::scrabble::see::scan::Scan;
use crate::games::scrabble::see::{find, grid, nets};
use crate::games::{Description, Reader, Settings};
use crate::timing::median_seconds;
use crate::vision::model::Nets;
use crate::vision::{Picture, Pyramid};

const NO_BOARD: &str =
    "no board found: get all of the grid into the picture, from higher up if you can, or give --corners";
/// The racks that `bench` times: a good one, a poor one, and one with a blank.
const TIMED_RACKS: [&str; 3] = ["AEINRST", "DEGLOUW", "?AEINRS"];

pub struct ScrabbleReader {
    nets: Nets,
    language: Language,
    corners: Option<[DVec2; 4]>,
    /// Plays are suggested if there are both.
    rack: Option<String>,
    lexicon: Option<Lexicon>,
    rank: Rank,
    top: Option<usize>,
}

impl ScrabbleReader {
    pub fn open(settings: &Settings<ReadOptions>) -> Result<Self> {
        let ReadOptions { pinned, words, top } = &settings.options;
        let language = words.language.as_deref().map(Language::named).transpose()?.unwrap_or_default();
        let rack = words.rack.as_deref().map(|rack| rack::parse(rack, &language).context("--rack")).transpose()?;
        let rack = rack.filter(|_| settings.hints);
        // A list that is named is read even with no rack, so that a fault in it shows.
        let needs_list = rack.is_some() || words.lexicon.is_some();
        let (nets, lexicon) = rayon::join(
            || nets::open(&settings.models),
            || needs_list.then(|| word_list::require(words.lexicon.as_deref(), &language)),
        );
        Ok(Self {
            nets: nets?,
            language,
            corners: pinned.corners,
            rack,
            lexicon: lexicon.transpose()?,
            rank: words.rank.unwrap_or_default(),
            top: top.map(usize::from),
        })
    }

    fn scan(&self, picture: &Arc<Picture>, language: &Language) -> Result<Scan> {
        let mut pyramid = Pyramid::new(picture.clone());
        let grid = match self.corners {
            Some(corners) => grid::from_corners(corners)?,
            None => find::anywhere(&self.nets.finder, &mut pyramid)?.context(NO_BOARD)?,
        };
        let mut scan = Scan::new(grid);
        let mut reader = SquareReader { net: &self.nets.reader, pyramid: &mut pyramid, language };
        scan.read_all(&mut reader, &Board::default())?;
        Ok(scan)
    }

    /// None without a rack. With one, the board's blanks are given letters first.
    fn best_plays(&self, board: &mut Board) -> Option<Vec<Suggestion>> {
        let rack = self.rack.as_ref()?;
        let lexicon = self.lexicon.as_ref()?;
        suggest::name_blanks(board, Some(lexicon), &self.language);
        let mut plays = suggest::plays(board, rack, lexicon, &self.language);
        suggest::sort(&mut plays, self.rank);
        if let Some(top) = self.top {
            plays.truncate(top);
        }
        Some(plays)
    }
}

impl Reader for ScrabbleReader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description> {
        let scan = self.scan(picture, &self.language)?;
        let mut board = scan.board();
        let doubtful = scan.doubtful();
        let corners = scan.grid.corners(SIDE).map(|corner| corner.round().as_ivec2().to_array());
        let mut json = json!({"rows": board.rows(), "corners": corners, "doubtful": doubtful});
        let mut notes = Vec::new();
        if !doubtful.is_empty() {
            notes.push(format!("Doubtful: {}", square::names(&doubtful)));
        }

        let plays = self.best_plays(&mut board);
        if let Some(plays) = &plays {
            let blanks: Tiles = board.tiles().filter(|(_, tile)| tile.blank).collect();
            for (square, tile) in &blanks {
                notes.push(format!("The blank on {square} is taken for {}", tile.letter));
            }
            notes.extend(plays.iter().take(self.top.unwrap_or(TOP_PLAYS)).map(Suggestion::line));
            if plays.is_empty() {
                notes.push(NO_PLAY.into());
            }
            json["plays"] = json!(plays);
            json["blanks"] = json!(blanks);
        }

        let mut lines = text_diagram(&board);
        lines.extend_from_slice(&notes);
        let overlay = Overlay::new(board, plays.as_ref().and_then(|plays| plays.first()), doubtful);
        let annotated = if annotate { Some(draw::annotated(picture, &scan.grid, &overlay, &notes)?) } else { None };
        Ok(Description { text: lines.join("\n"), json, annotated })
    }

    fn timings(&self, picture: &Arc<Picture>) -> Result<Vec<(String, f64)>> {
        let Ok(scan) = self.scan(picture, &self.language) else { return Ok(Vec::new()) };
        let lexicon = word_list::require(None, &self.language)?;
        let mut board = scan.board();
        suggest::name_blanks(&mut board, Some(&lexicon), &self.language);
        let mut timings = Vec::new();
        for rack in TIMED_RACKS {
            let plays = || suggest::plays(&board, rack, &lexicon, &self.language);
            let job = format!("Finding {} plays for {rack} among {} tiles", plays().len(), board.tiles().count());
            timings.push((job, median_seconds(plays)));
        }
        Ok(timings)
    }
}

impl Examiner for ScrabbleReader {
    type Label = Label;
    const REGION: &'static str = "square";

    fn properties(&self) -> Vec<Property> {
        vec![examine::property(&self.language)]
    }

    fn examples(&self, folder: &Path, split: Option<&str>) -> Result<Vec<Example<Label>>> {
        let examples: Vec<Example<Label>> = evaluate::labelled(folder, split)?;
        for Example { image, label } in &examples {
            ensure!(label.is_whole_board(), "the label of {} needs 15 rows of 15 squares: correct it", image.display());
            label.language_or(&self.language)?;
        }
        Ok(examples)
    }

    fn mark(&self, picture: &Arc<Picture>, label: &Label) -> Marks {
        let scan = label.language_or(&self.language).and_then(|language| self.scan(picture, &language));
        examine::mark(scan.as_ref().ok(), label, &self.language)
    }

    fn illustrate(&self, picture: &Arc<Picture>, label: &Label) -> Result<Illustration> {
        let language = label.language_or(&self.language)?;
        examine::illustrate(&self.nets.reader, picture, &self.scan(picture, &language)?, label, &language)
    }
}

fn text_diagram(board: &Board) -> Vec<String> {
    let spaced = |row: &str| row.chars().flat_map(|face| [' ', face]).collect::<String>();
    let mut lines = vec![format!("  {}", spaced("ABCDEFGHIJKLMNO"))];
    for (number, row) in (1..).zip(board.rows()) {
        lines.push(format!("{number:>2}{}", spaced(&row)));
    }
    lines
}
