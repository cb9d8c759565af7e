//! Bad input for the parsers: a few seeded rounds in `make test`, and long runs of `cargo fuzz` in `make fuzz`.

#[cfg(test)]
mod mutants;
pub mod parsers;

#[cfg(test)]
pub use self::mutants::mutants;
