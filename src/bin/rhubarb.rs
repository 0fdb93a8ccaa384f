fn main() -> std::process::ExitCode {
    mouthpiece::cli::rhubarb::main()
}
