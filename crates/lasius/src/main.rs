fn main() -> std::process::ExitCode {
    lasius::cli::main(std::env::args_os()).into()
}
