//! Nets, run by Tract.

mod convolution;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use tract_onnx::prelude::*;
use tract_onnx::tract_hir::infer::Factoid;

const MOST_MEGABYTES: u64 = 500;
const LONGEST_SIDE: usize = 2048;

/// An ONNX net that takes one picture at a time. A fixed shape lets Tract pick its fastest kernels.
pub struct Model {
    plan: Arc<TypedRunnableModel>,
    pub width: usize,
    pub height: usize,
}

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
            let (model, name) = (Model::open(path)?, path.display());
            let outputs = model.run(&vec![0.0; 3 * model.width * model.height]).unwrap_or_default();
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

/// Left alone, glibc keeps the dead copies of the weights that loading leaves, and yet gives a large net's layers back
/// to the system after every run. Fetching those again costs up to a third of the net's time.
fn settle_heap() {
    // SAFETY: these only say when memory that is free is given back.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        libc::malloc_trim(0);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 8 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 24 << 20);
    }
}

impl Model {
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display();
        let unopened = |error| anyhow!("cannot open {name} ({error}): check --model");
        let small_enough = path.metadata().map_err(unopened)?.len() <= MOST_MEGABYTES * 1_000_000;
        ensure!(small_enough, "{name} is over {MOST_MEGABYTES} MB: check --model");
        Self::load(&std::fs::read(path).map_err(unopened)?)
            .map_err(|cause| anyhow!("{name} is not a usable ONNX model ({cause}): `make models` makes one"))
    }

    pub fn load(mut onnx: &[u8]) -> Result<Self> {
        let model = tract_onnx::onnx().with_ignore_output_shapes(true).model_for_read(&mut onnx)?;
        ensure!(model.inputs.len() == 1, "it must have one input");
        let shape = &model.input_fact(0)?.shape;
        let side = |axis: usize| {
            let side = shape.dim(axis).and_then(|side| side.concretize()?.as_i64()).map(|side| side as usize);
            side.filter(|side| (1..=LONGEST_SIDE).contains(side)).context("its input is not a picture of fixed size")
        };
        let (height, width) = (side(2)?, side(3)?);
        let mut model = model.with_input_fact(0, f32::fact([1, 3, height, width]).into())?.into_typed()?;
        convolution::speed_up(&mut model)?;
        let plan = model.into_optimized()?.into_runnable()?;
        settle_heap();
        Ok(Self { plan, width, height })
    }

    /// Takes the red, green and blue planes in turn, and gives each output's values.
    pub fn run(&self, planes: &[f32]) -> Result<Vec<Vec<f32>>> {
        let outputs = self.plan.run(tvec!(Tensor::from_shape(&[1, 3, self.height, self.width], planes)?.into()))?;
        outputs.iter().map(|output| Ok(output.to_plain_array_view::<f32>()?.iter().copied().collect())).collect()
    }

    /// As `run` for each input, on all cores.
    pub fn run_all(&self, inputs: &[Vec<f32>]) -> Result<Vec<Vec<Vec<f32>>>> {
        inputs.par_iter().map(|planes| self.run(planes)).collect()
    }
}
