//! Works on files in parallel, and hands the results over in order.

use std::collections::VecDeque;
use std::sync::mpsc;

use rayon::{ThreadPool, ThreadPoolBuilder};

/// How far each thread may get ahead of the result that is due. It bounds a run's memory.
const RESULTS_PER_THREAD: usize = 4;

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

    /// Gives each result of `work` to `take`, on this thread and in order, while it says to go on.
    pub(crate) fn each<'t, T: Sync, R: Send>(
        &self,
        items: &'t [T],
        work: impl Fn(&'t T) -> R + Sync,
        take: impl FnMut(R) -> bool,
    ) -> bool {
        let Some(pool) = &self.0 else { return items.iter().map(work).all(take) };
        let work = &work;
        pool.in_place_scope_fifo(|scope| {
            let mut started = items.iter().map(|item| {
                let (sender, receiver) = mpsc::sync_channel(1);
                scope.spawn_fifo(move |_| drop(sender.send(work(item))));
                receiver
            });
            let ahead = RESULTS_PER_THREAD * pool.current_num_threads();
            let mut waiting: VecDeque<_> = started.by_ref().take(ahead).collect();
            // A result is missing only if its work panicked, and the scope then passes that on.
            let mut results = std::iter::from_fn(|| {
                let result = waiting.pop_front()?.recv().ok()?;
                waiting.extend(started.next());
                Some(result)
            });
            results.all(take)
        })
    }
}
