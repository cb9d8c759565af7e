//! Nets, run by Tract.

mod convolution;
mod direct;
mod faster;
mod nets;
mod onnx;
mod pooling;
mod reordering;
mod sums;
mod widening;
mod winograd;

pub use self::nets::{BuiltIn, Nets};
pub use self::onnx::Model;
