//! Fits a predictor to rated words, and saves it.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::train::run)
}
