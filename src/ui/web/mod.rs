//! The web server: public pages, and the operator's.

mod connections;
pub mod console;
pub mod operator;
mod pieces;
pub mod review;
pub mod server;
