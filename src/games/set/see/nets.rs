//! The two nets: one finds cards in a picture, and one reads a card.

use std::path::PathBuf;

use anyhow::Result;

use super::{find, read};
use crate::vision::model::{BuiltIn, Nets};

const FINDER: BuiltIn = BuiltIn {
    onnx: include_bytes!("../../../../models/set-finder.onnx"),
    shape: (find::WIDTH, find::HEIGHT, find::OUTPUTS),
};
const READER: BuiltIn = BuiltIn {
    onnx: include_bytes!("../../../../models/set-reader.onnx"),
    shape: (read::WIDTH, read::HEIGHT, read::OUTPUTS),
};

pub fn open(paths: &[PathBuf]) -> Result<Nets> {
    Nets::open([FINDER, READER], paths, "Set: `make set-models` makes them")
}
