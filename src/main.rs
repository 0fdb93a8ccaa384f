fn main() -> std::process::ExitCode {
    mouthpiece::cli::main()
}
