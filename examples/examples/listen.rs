//! Listens to a recording, grades each word as listeners would, and says what to practise first.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::listen::run)
}
