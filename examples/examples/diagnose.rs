//! Says which phones a group of learners gets wrong, and how well a detector finds their errors.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::diagnose::run)
}
