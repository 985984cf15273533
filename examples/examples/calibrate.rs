//! Learns a recogniser's profile from well-said speech, and saves it.

fn main() -> std::process::ExitCode {
    capt_examples::program::main(capt_examples::commands::calibrate::run)
}
