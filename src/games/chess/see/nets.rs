//! The two classifiers: a quick one for every changed square, and a slower one that knows pieces better.

use std::path::PathBuf;
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result, bail, ensure};

use super::crop::{self, Framing};
use super::read::{CLASSES, Reading};
use crate::vision::model::Model;

const SQUARES: &[u8] = include_bytes!("../../../../models/squares.onnx");
const PIECES: &[u8] = include_bytes!("../../../../models/pieces.onnx");

/// Every board in the process shares them, and each is loaded when it is first needed.
static BUILT_IN: [LazyLock<Model>; 2] = [LazyLock::new(|| load(SQUARES)), LazyLock::new(|| load(PIECES))];

fn load(onnx: &[u8]) -> Model {
    Model::load(onnx).expect("the built-in model loads")
}

/// The user's own, where there are any.
#[derive(Default)]
pub struct Nets {
    squares: OnceLock<Model>,
    pieces: OnceLock<Model>,
}

impl Nets {
    /// Each file takes the place of the built-in net with the same size of input.
    pub fn with_files(paths: &[PathBuf]) -> Result<Self> {
        let nets = Self::default();
        for path in paths {
            let model = Model::open(path)?;
            let takes = |framing: Framing| (framing.width, framing.height) == (model.width, model.height);
            let outputs = model.run(&vec![0.0; 3 * model.width * model.height]).and_then(reading);
            let slot = match (takes(crop::SQUARE), takes(crop::PIECE), outputs) {
                (true, _, Ok(_)) => &nets.squares,
                (_, true, Ok(_)) => &nets.pieces,
                _ => {
                    bail!("{} does not classify squares: a whole-picture net needs --method end-to-end", path.display())
                }
            };
            ensure!(slot.set(model).is_ok(), "{} is the second model of its kind: name only one", path.display());
        }
        Ok(nets)
    }

    pub fn squares(&self) -> &Model {
        self.squares.get().unwrap_or_else(|| &BUILT_IN[0])
    }

    pub fn pieces(&self) -> &Model {
        self.pieces.get().unwrap_or_else(|| &BUILT_IN[1])
    }
}

/// Makes sense of either net's outputs.
pub fn reading(outputs: Vec<Vec<f32>>) -> Result<Reading> {
    let [logits, embedding] = outputs.first_chunk().context("the model lacks an output")?;
    let logits: [f32; CLASSES] = logits.as_slice().try_into()?;
    ensure!(
        logits.iter().chain(embedding).all(|value| value.is_finite()),
        "the model gives no numbers: train it again"
    );
    let length = embedding.iter().map(|value| value * value).sum::<f32>().sqrt().max(1e-6);
    Ok(Reading { logits, embedding: embedding.iter().map(|value| value / length).collect() })
}
