//! Loops that use threads under the `rayon` feature. Results come back in order either way.

#[cfg(feature = "rayon")]
use rayon::prelude::*;

pub(crate) fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Calls `work` with the number and the contents of each chunk.
pub(crate) fn map_chunks<T: Send, R: Send>(
    values: &mut [T],
    size: usize,
    work: impl Fn(usize, &mut [T]) -> R + Sync,
) -> Vec<R> {
    #[cfg(feature = "rayon")]
    let chunks = values.par_chunks_mut(size.max(1));
    #[cfg(not(feature = "rayon"))]
    let chunks = values.chunks_mut(size.max(1));
    (chunks.enumerate())
        .map(|(number, chunk)| work(number, chunk))
        .collect()
}

/// Calls `work` for each index below `count`, with a buffer that later calls reuse.
pub(crate) fn map_with<B, R: Send>(
    count: usize,
    buffer: impl Fn() -> B + Sync + Send,
    work: impl Fn(&mut B, usize) -> R + Sync + Send,
) -> Vec<R> {
    #[cfg(feature = "rayon")]
    return (0..count).into_par_iter().map_init(buffer, work).collect();
    #[cfg(not(feature = "rayon"))]
    {
        let mut buffer = buffer();
        (0..count).map(|index| work(&mut buffer, index)).collect()
    }
}
