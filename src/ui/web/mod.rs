//! The web server: public pages, and the operator's.

mod access;
mod connections;
mod console;
mod operator;
mod pages;
mod pieces;
mod public;
mod server;

pub use self::console::TableConsole;
pub use self::server::Server;
