fn main() -> std::process::ExitCode {
    cutaway::cli::main()
}
