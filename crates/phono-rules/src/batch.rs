//! Work on many items, in parallel with the `rayon` feature.

/// Maps `items` in order. The error is that of the first item that fails, on any number of threads.
pub(crate) fn try_map<T: Sync, U: Send, E: Send>(
    items: &[T],
    work: impl Fn(&T) -> Result<U, E> + Sync,
) -> Result<Vec<U>, E> {
    #[cfg(feature = "rayon")]
    if rayon::current_num_threads() > 1 && items.len() > CHUNK {
        use rayon::prelude::*;
        let chunks: Vec<_> = items
            .par_chunks(CHUNK)
            .map(|chunk| in_turn(chunk, &work))
            .collect();
        let mut results = Vec::with_capacity(items.len());
        for chunk in chunks {
            results.append(&mut chunk?);
        }
        return Ok(results);
    }
    in_turn(items, &work)
}

#[cfg(feature = "rayon")]
const CHUNK: usize = 1024;

fn in_turn<T, U, E>(items: &[T], work: &impl Fn(&T) -> Result<U, E>) -> Result<Vec<U>, E> {
    let mut results = Vec::with_capacity(items.len());
    for item in items {
        results.push(work(item)?);
    }
    Ok(results)
}
