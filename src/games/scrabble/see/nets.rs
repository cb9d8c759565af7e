//! The two nets: one finds the grid, and one reads a square.

use std::path::PathBuf;

use anyhow::Result;

use super::{crop, find, read};
use crate::vision::model::{BuiltIn, Nets};

const FINDER: BuiltIn = BuiltIn {
    onnx: include_bytes!("../../../../models/scrabble-finder.onnx"),
    shape: (find::INPUT, find::INPUT, find::OUTPUTS),
};
const READER: BuiltIn = BuiltIn {
    onnx: include_bytes!("../../../../models/scrabble-reader.onnx"),
    shape: (crop::SIZE, crop::SIZE, read::OUTPUTS),
};

pub fn open(paths: &[PathBuf]) -> Result<Nets> {
    Nets::open([FINDER, READER], paths, "Scrabble: `make scrabble-models` makes them")
}
