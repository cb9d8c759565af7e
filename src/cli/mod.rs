//! The command line. It is only read here: src/commands does the work.

mod arguments;
mod game_flags;
mod manual;
mod own_commands;
mod run;

pub use self::run::run;
