//! Works on files in parallel, and hands the results over in order.

use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

/// How many results each thread may have waiting. It bounds a run's memory.
const RESULTS_PER_THREAD: usize = 8;

/// `None` where the calling thread does the work alone.
pub(crate) struct Workers(Option<ThreadPool>);

impl Workers {
    pub(super) fn new(threads: usize, files: usize) -> Self {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let threads = if threads == 0 { cores() } else { threads }.min(files);
        // A machine that has no threads to give still gets its work done.
        Self(
            (threads > 1)
                .then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok())
                .flatten(),
        )
    }

    /// The results of `work`, in batches. A batch is worked on only when it is asked for.
    pub(crate) fn batches<T: Sync, R: Send>(
        &self,
        items: &[T],
        work: impl Fn(&T) -> R + Sync,
    ) -> impl Iterator<Item = Vec<R>> {
        let size =
            self.0.as_ref().map_or(1, |pool| RESULTS_PER_THREAD * pool.current_num_threads());
        items.chunks(size).map(move |batch| match &self.0 {
            Some(pool) => pool.install(|| batch.par_iter().with_max_len(1).map(&work).collect()),
            None => batch.iter().map(&work).collect(),
        })
    }
}
