fn main() -> std::process::ExitCode {
    hookproof::run(std::env::args_os().skip(1))
}
