//! The nets: a quick one for every changed square, a slower one that knows pieces better, a transformer that gives a
//! second opinion, one for painted tops, one that judges their readings together, and one for diagrams.

use std::path::PathBuf;
use std::sync::{LazyLock, Once, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::crop::{self, Framing};
use super::grid;
use super::read::{CLASSES, COVERED, Reading};
use crate::vision::Pyramid;
use crate::vision::model::Model;
use crate::vision::pose::Pose;

const SQUARES: &[u8] = include_bytes!("../../../../models/squares.onnx");
const PIECES: &[u8] = include_bytes!("../../../../models/pieces.onnx");
const TRANSFORMER: &[u8] = include_bytes!("../../../../models/transformer.onnx");
const TOPS: &[u8] = include_bytes!("../../../../models/tops.onnx");
const OCCLUSION: &[u8] = include_bytes!("../../../../models/occlusion.onnx");
const DIAGRAM: &[u8] = include_bytes!("../../../../models/diagram.onnx");

/// Every board in the process shares them, and each is loaded when it is first needed.
static BUILT_IN_SQUARES: LazyLock<Model> = LazyLock::new(|| load(SQUARES));
static BUILT_IN_PIECES: LazyLock<Model> = LazyLock::new(|| load(PIECES));
static BUILT_IN_TRANSFORMER: LazyLock<Model> = LazyLock::new(|| load(TRANSFORMER));
static BUILT_IN_TOPS: LazyLock<Model> = LazyLock::new(|| load(TOPS));
static BUILT_IN_OCCLUSION: LazyLock<Model> = LazyLock::new(|| load(OCCLUSION));
static BUILT_IN_DIAGRAM: LazyLock<Model> = LazyLock::new(|| load(DIAGRAM));

/// The width and height of each one's input, and the length of its output.
const TOPS_SHAPE: (usize, usize, usize) = (crop::PIECE.width, crop::PIECE.height, 3);
const OCCLUSION_SHAPE: (usize, usize, usize) = (11, 64, 64 * COVERED);
const DIAGRAM_SHAPE: (usize, usize, usize) = (48, 48, 34);

/// An embedding of all zeros is divided by this, and not by its length.
const LEAST_LENGTH: f32 = 1e-6;

fn load(onnx: &[u8]) -> Model {
    Model::load(onnx).expect("the built-in model loads")
}

/// Each built-in net, unless the user's own takes its place. Whoever wants one waits for that one alone.
fn load_aside(nets: &[(&OnceLock<Model>, &'static LazyLock<Model>)]) {
    let wanted = Vec::from_iter(nets.iter().filter(|(own, _)| own.get().is_none()).map(|&(_, built_in)| built_in));
    std::thread::spawn(move || {
        for net in wanted {
            LazyLock::force(net);
        }
    });
}

/// The user's own, where there are any.
#[derive(Default)]
pub struct Nets {
    squares: OnceLock<Model>,
    pieces: OnceLock<Model>,
    transformer: OnceLock<Model>,
    tops: OnceLock<Model>,
    occlusion: OnceLock<Model>,
    diagram: OnceLock<Model>,
}

impl Nets {
    /// Each file takes the place of the built-in net with the same size of input and output.
    pub fn with_files(paths: &[PathBuf]) -> Result<Self> {
        let nets = Self::default();
        for path in paths {
            let model = Model::open(path)?;
            let takes = |framing: Framing| (framing.width, framing.height) == (model.width, model.height);
            let outputs = model.run_blank().unwrap_or_default();
            let shape = (model.width, model.height, outputs.first().map_or(0, Vec::len));
            let classifies = reading(outputs).is_ok();
            let slot = if classifies && takes(crop::SQUARE) {
                &nets.squares
            } else if classifies && takes(crop::PIECE) {
                &nets.pieces
            } else if classifies && takes(crop::TALL_PIECE) {
                &nets.transformer
            } else if shape == TOPS_SHAPE {
                &nets.tops
            } else if shape == OCCLUSION_SHAPE {
                &nets.occlusion
            } else if shape == DIAGRAM_SHAPE {
                &nets.diagram
            } else {
                bail!(
                    "{} does not classify squares: a whole-picture net needs --method end-to-end or relative",
                    path.display()
                )
            };
            ensure!(slot.set(model).is_ok(), "{} is the second model of its kind: name only one", path.display());
        }
        Ok(nets)
    }

    /// The quick net.
    pub fn squares(&self) -> &Model {
        self.squares.get().unwrap_or_else(|| &BUILT_IN_SQUARES)
    }

    /// The slow net.
    pub fn pieces(&self) -> &Model {
        self.pieces.get().unwrap_or_else(|| &BUILT_IN_PIECES)
    }

    /// None beside a slow net of the user's own, which may know a set that the built-in transformer does not.
    pub fn transformer(&self) -> Option<&Model> {
        self.transformer.get().or_else(|| self.pieces.get().is_none().then(|| &*BUILT_IN_TRANSFORMER))
    }

    pub fn tops(&self) -> &Model {
        self.tops.get().unwrap_or_else(|| &BUILT_IN_TOPS)
    }

    pub fn occlusion(&self) -> &Model {
        self.occlusion.get().unwrap_or_else(|| &BUILT_IN_OCCLUSION)
    }

    pub fn diagram(&self) -> &Model {
        self.diagram.get().unwrap_or_else(|| &BUILT_IN_DIAGRAM)
    }

    /// Has another thread load the built-in nets that a photo needs, in the order that it needs them. The transformer
    /// is left out, as it takes as long as all the rest, and the photo may show no real board.
    pub fn load_for_a_photo(&self) {
        static STARTED: Once = Once::new();
        let nets = [
            (&self.diagram, &BUILT_IN_DIAGRAM),
            (&self.squares, &BUILT_IN_SQUARES),
            (&self.pieces, &BUILT_IN_PIECES),
            (&self.tops, &BUILT_IN_TOPS),
            (&self.occlusion, &BUILT_IN_OCCLUSION),
        ];
        STARTED.call_once(|| load_aside(&nets));
    }

    /// Has another thread load the large built-in nets, so that whoever needs them later need not wait.
    pub fn load_ahead(&self) {
        static STARTED: Once = Once::new();
        if self.pieces.get().is_none() {
            let nets = [(&self.pieces, &BUILT_IN_PIECES), (&self.transformer, &BUILT_IN_TRANSFORMER)];
            STARTED.call_once(|| load_aside(&nets));
        }
    }

    /// Reads cells with the quick net. It uses this thread alone, as a move changes only a few.
    pub fn read_cells(&self, pyramid: &mut Pyramid, pose: &Pose, cells: &[usize]) -> Result<Vec<(usize, Reading)>> {
        let gains = crop::white_balance(pyramid, &pose.plane);
        let read = |&cell: &usize| {
            let crop = crop::WATCHED_SQUARE.cut(pyramid, pose, grid::centre(cell), gains)?;
            let colour = Some(crop::WATCHED_SQUARE.body_colour(&crop));
            Ok((cell, Reading { colour, ..reading(self.squares().run(&crop)?)? }))
        };
        cells.iter().map(read).collect()
    }
}

/// Makes sense of any classifier's outputs.
pub fn reading(outputs: Vec<Vec<f32>>) -> Result<Reading> {
    let [logits, embedding] = outputs.first_chunk().context("the model lacks an output")?;
    let logits: [f32; CLASSES] = logits.as_slice().try_into()?;
    ensure!(
        logits.iter().chain(embedding).all(|value| value.is_finite()),
        "the model gives no numbers: train it again"
    );
    let length = embedding.iter().map(|value| value * value).sum::<f32>().sqrt().max(LEAST_LENGTH);
    Ok(Reading { logits, embedding: embedding.iter().map(|value| value / length).collect(), colour: None })
}
