mod bench;
mod canvas;
mod capture;
mod cli;
mod commands;
mod evaluate;
#[cfg(test)]
mod fuzz;
mod games;
mod journal;
mod outlets;
mod system;
mod table;
mod text;
mod timing;
mod tournament;
mod ui;
mod vision;

fn main() -> std::process::ExitCode {
    cli::run()
}
