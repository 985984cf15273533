//! Fits predictors of severity on some speakers, and measures them against listeners on the others.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::evaluate::run)
}
