//! Nets, run by Tract.

mod convolution;
mod direct;
mod nets;
mod onnx;
mod sums;
mod winograd;

pub use self::nets::{BuiltIn, Nets};
pub use self::onnx::Model;
