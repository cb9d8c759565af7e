fn main() -> std::process::ExitCode {
    kibitz::run()
}
