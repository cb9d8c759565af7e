//! A game's pair of nets, built in or from the user's files.

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};

use super::onnx::Model;

/// A net in the binary, known by the width and height of its input and the length of its output.
pub struct BuiltIn {
    pub onnx: &'static [u8],
    pub shape: (usize, usize, usize),
}

/// One net that finds things in a picture, and one that reads each of them.
pub struct Nets {
    pub finder: Model,
    pub reader: Model,
}

impl Nets {
    /// Each file takes the place of the built-in net of its shape. `purpose` ends the sentence that refuses others.
    pub fn open(built_in: [BuiltIn; 2], paths: &[PathBuf], purpose: &str) -> Result<Self> {
        let mut own = [None, None];
        for path in paths {
            let name = path.display();
            let model = Model::open(path)?;
            let outputs = model.run_blank().unwrap_or_default();
            let shape = (model.width, model.height, outputs.first().map_or(0, Vec::len));
            let slot = built_in.iter().position(|net| net.shape == shape);
            let slot = slot.with_context(|| format!("{name} is not a net for {purpose}"))?;
            ensure!(own[slot].replace(model).is_none(), "{name} is the second model of its kind: name only one");
        }
        let or_built_in =
            |model: Option<Model>, slot: usize| model.map_or_else(|| Model::load(built_in[slot].onnx), Ok);
        let [finder, reader] = own;
        let (finder, reader) = rayon::join(|| or_built_in(finder, 0), || or_built_in(reader, 1));
        Ok(Self { finder: finder?, reader: reader? })
    }
}
