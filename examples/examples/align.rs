//! Aligns what was heard with what should have been said, and names each error as a rule.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::align::run)
}
