mod bench;
mod broadcast;
mod canvas;
mod capture;
mod cli;
mod display;
mod evaluate;
#[cfg(test)]
mod fuzz;
mod games;
mod journal;
mod pipeline;
mod text;
mod timing;
mod vision;

fn main() -> std::process::ExitCode {
    cli::run()
}
