//! A tournament with its real logs and folds, and with pretended cameras, disks and clocks.

mod evenings;
mod hall;
mod reference;
mod rules;
