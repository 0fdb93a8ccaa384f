//! Keeps the network to one core.
//!
//! rten's products spread over whichever rayon pool they find themselves in, or else start the global one.

use std::sync::mpsc;

use rayon::{ThreadBuilder, ThreadPoolBuilder};

/// Runs `work` on a pool of one thread, which ends before this returns. The caller sleeps meanwhile.
pub(super) fn on_one_thread<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> T {
    let mut thread = None;
    let start = |worker: ThreadBuilder| {
        thread = Some(std::thread::Builder::new().spawn(|| worker.run())?);
        Ok(())
    };
    // A panic drops the sender, and so reaches the caller.
    let built = ThreadPoolBuilder::new().num_threads(1).panic_handler(drop).spawn_handler(start).build();
    // No thread can start, as in a browser. Rayon then stays on this one too.
    let (Ok(pool), Some(thread)) = (built, thread) else { return work() };
    let (sender, receiver) = mpsc::channel();
    // Not `install`, in which a caller that is itself a rayon worker would take up other work.
    pool.spawn(move || drop(sender.send(work())));
    drop(pool);
    // A scope would not wait for the thread's exit, and on a busy machine exiting threads pile up.
    thread.join().ok();
    receiver.recv().expect("the network does not panic")
}
