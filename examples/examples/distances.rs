//! How far apart phones sound. See `--help`.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::distances::run)
}
