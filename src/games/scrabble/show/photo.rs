//! Reads the board in one picture, and suggests plays for it.

use std::sync::Arc;

use anyhow::{Context, Result};
use glam::DVec2;
use serde_json::json;

use super::draw;
use crate::games::scrabble::options::{Rank, ReadOptions};
use crate::games::scrabble::record::advise::{self, Suggestion};
use crate::games::scrabble::rules::board::{self, Board, SIDE, Square};
use crate::games::scrabble::rules::language::Language;
use crate::games::scrabble::rules::lexicon::Lexicon;
use crate::games::scrabble::rules::rack;
use crate::games::scrabble::see::read::SURE;
use crate::games::scrabble::see::scan::{Eyes, Scan};
use crate::games::scrabble::see::{find, nets, track};
use crate::games::{self, Description, Settings};
use crate::timing::median_seconds;
use crate::vision::model::Nets;
use crate::vision::{Picture, Pyramid};

const NO_BOARD: &str =
    "no board found: get all of the grid into the picture, from higher up if you can, or give --corners";

pub struct Reader {
    pub nets: Nets,
    pub language: Language,
    corners: Option<[DVec2; 4]>,
    advice: Option<(String, Lexicon)>,
    rank: Rank,
    top: Option<usize>,
}

impl Reader {
    pub fn read(&self, picture: &Arc<Picture>, language: &Language) -> Result<Scan> {
        let mut pyramid = Pyramid::new(picture.clone());
        let grid = match self.corners {
            Some(corners) => track::pinned(corners)?,
            None => find::grid(&self.nets.finder, &mut pyramid)?.context(NO_BOARD)?,
        };
        let mut scan = Scan::new(grid);
        scan.read_all(&mut Eyes { reader: &self.nets.reader, pyramid: &mut pyramid, language }, &Board::default())?;
        Ok(scan)
    }

    fn plays(&self, board: &mut Board) -> Option<Vec<Suggestion>> {
        let (rack, lexicon) = self.advice.as_ref()?;
        advise::name_blanks(board, Some(lexicon), &self.language);
        let mut plays = advise::suggestions(board, rack, lexicon, &self.language);
        advise::rank(&mut plays, self.rank);
        plays.truncate(self.top.unwrap_or(usize::MAX));
        Some(plays)
    }
}

pub fn doubtful(scan: &Scan) -> Vec<Square> {
    Square::all().filter(|square| scan.glances[square.0].confidence() < SURE).collect()
}

impl Reader {
    pub fn open(settings: &Settings<ReadOptions>) -> Result<Self> {
        let words = &settings.options.words;
        let language = words.language.as_deref().map_or_else(|| Ok(Language::default()), Language::named)?;
        let rack = words.rack.as_deref().map(|rack| rack::typed(rack, &language).context("--rack")).transpose()?;
        let rack = rack.filter(|_| settings.hints);
        let lexicon = || match rack.is_some() || words.lexicon.is_some() {
            true => Lexicon::open(words.lexicon.as_deref(), &language)?
                .with_context(|| advise::no_list(&language))
                .map(Some),
            false => Ok(None),
        };
        let (nets, lexicon) = rayon::join(|| nets::open(&settings.models), lexicon);
        let (rank, top) = (words.rank.unwrap_or_default(), settings.options.top.map(usize::from));
        Ok(Self {
            nets: nets?,
            advice: rack.zip(lexicon?),
            language,
            corners: settings.options.pinned.corners,
            rank,
            top,
        })
    }
}

impl games::Reader for Reader {
    fn describe(&mut self, picture: &Arc<Picture>, annotate: bool) -> Result<Description> {
        let scan = self.read(picture, &self.language)?;
        let (mut board, doubtful) = (scan.board(), doubtful(&scan));
        let plays = self.plays(&mut board);
        let corners = scan.grid.corners(SIDE).map(|corner| corner.round().as_ivec2().to_array());
        let mut json = json!({"rows": board.rows(), "corners": corners, "doubtful": doubtful});
        let mut notes =
            Vec::from_iter((!doubtful.is_empty()).then(|| format!("Doubtful: {}", board::names(doubtful.clone()))));
        if let Some(plays) = &plays {
            let blanks: crate::games::scrabble::rules::Tiles = board.tiles().filter(|(_, tile)| tile.blank).collect();
            notes.extend(
                blanks.iter().map(|(square, tile)| format!("The blank on {square} is taken for {}", tile.letter)),
            );
            notes.extend(plays.iter().take(self.top.unwrap_or(advise::TOP)).map(Suggestion::line));
            notes.extend(plays.is_empty().then(|| "No play: pass or exchange".into()));
            (json["plays"], json["blanks"]) = (json!(plays), json!(blanks));
        }
        let spaced = |row: &str| String::from_iter(row.chars().flat_map(|face| [' ', face]));
        let rows = (1..).zip(board.rows()).map(|(number, row)| format!("{number:>2}{}", spaced(&row)));
        let lines = [format!("  {}", spaced("ABCDEFGHIJKLMNO"))].into_iter().chain(rows).chain(notes.iter().cloned());
        let ghosts = plays.iter().flatten().next().map(|best| draw::ghosts(&board, best)).unwrap_or_default();
        let marks = draw::Marks { board: &board, ghosts: &ghosts, doubtful: &doubtful };
        let annotated = annotate.then(|| draw::annotated(picture, &scan.grid, &marks, &notes)).transpose()?;
        Ok(Description { text: Vec::from_iter(lines).join("\n"), json, annotated })
    }

    fn timings(&self, picture: &Arc<Picture>) -> Result<Vec<(String, f64)>> {
        let (language, Ok(scan)) = (&self.language, self.read(picture, &self.language)) else { return Ok(Vec::new()) };
        let (lexicon, mut board) =
            (Lexicon::open(None, language)?.with_context(|| advise::no_list(language))?, scan.board());
        advise::name_blanks(&mut board, Some(&lexicon), language);
        let time = |rack: &str| {
            let plays = || advise::suggestions(&board, rack, &lexicon, language);
            (
                format!("Finding {} plays for {rack} among {} tiles", plays().len(), board.tiles().count()),
                median_seconds(plays),
            )
        };
        Ok(["AEINRST", "DEGLOUW", "?AEINRS"].map(time).into())
    }
}
