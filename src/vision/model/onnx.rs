//! Loads and runs one net.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use rayon::prelude::*;
use tract_onnx::prelude::*;
use tract_onnx::tract_hir::infer::Factoid;

use super::{faster, widening};

/// Far beyond any net that runs in time. A larger file or input is a mistake, and would only fill the memory.
const MOST_MEGABYTES: u64 = 500;
/// In pixels.
const LONGEST_SIDE: usize = 2048;

/// An ONNX net that takes one picture at a time. A fixed shape lets Tract pick its fastest kernels.
pub struct Model {
    plan: Arc<TypedRunnableModel>,
    pub width: usize,
    pub height: usize,
}

/// Left alone, glibc keeps the dead copies of the weights that loading leaves, and yet gives a large net's layers back
/// to the system after every run. Fetching those again costs up to a third of the net's time.
fn settle_heap() {
    // SAFETY: these only say when memory that is free is given back.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    unsafe {
        /// In bytes: blocks and free space up to these sizes stay with the process, for the next run's layers.
        const KEPT_BLOCK: i32 = 8 << 20;
        const KEPT_FREE: i32 = 24 << 20;
        libc::malloc_trim(0);
        libc::mallopt(libc::M_MMAP_THRESHOLD, KEPT_BLOCK);
        libc::mallopt(libc::M_TRIM_THRESHOLD, KEPT_FREE);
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
        let mut model = tract_onnx::onnx().with_ignore_output_shapes(true).model_for_read(&mut onnx)?;
        ensure!(model.inputs.len() == 1, "it must have one input");
        let shape = &model.input_fact(0)?.shape;
        let side = |axis: usize| {
            let side = shape.dim(axis).and_then(|side| side.concretize()?.as_i64()).map(|side| side as usize);
            side.filter(|side| (1..=LONGEST_SIDE).contains(side)).context("its input is not a picture of fixed size")
        };
        let height = side(2)?;
        let width = side(3)?;
        widening::widen(&mut model)?;
        let mut model = model.with_input_fact(0, f32::fact([1, 3, height, width]).into())?.into_typed()?;
        faster::speed_up(&mut model)?;
        let plan = model.into_optimized()?.into_runnable()?;
        settle_heap();
        Ok(Self { plan, width, height })
    }

    /// Takes the red, green and blue planes in turn, and gives each output's values.
    pub fn run(&self, planes: &[f32]) -> Result<Vec<Vec<f32>>> {
        let outputs = self.plan.run(tvec!(Tensor::from_shape(&[1, 3, self.height, self.width], planes)?.into()))?;
        outputs.iter().map(|output| Ok(output.to_plain_array_view::<f32>()?.iter().copied().collect())).collect()
    }

    /// The outputs for a black picture, whose shapes tell what kind of net this is.
    pub fn run_blank(&self) -> Result<Vec<Vec<f32>>> {
        self.run(&vec![0.0; 3 * self.width * self.height])
    }

    /// As `run` for each input, on all cores.
    pub fn run_all(&self, inputs: &[Vec<f32>]) -> Result<Vec<Vec<Vec<f32>>>> {
        inputs.par_iter().map(|planes| self.run(planes)).collect()
    }
}
