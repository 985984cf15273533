//! Prints the lesson as native code gives it.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    println!("{}", grading_in_wasm::lesson()?);
    Ok(())
}
