//! Counting the tokens of all the calls that a piece of work makes.

use std::cell::Cell;

use crate::Usage;

tokio::task_local! {
    static TOTAL: Cell<Option<Usage>>;
}

/// Does `work`, and then reports the tokens of its calls if any provider gave a count. It also
/// reports when it is dropped halfway. Calls in tasks that `work` spawns are not counted.
pub fn metered<F: Future>(
    work: impl FnOnce() -> F,
    report: impl Fn(Usage),
) -> impl Future<Output = F::Output> {
    TOTAL.scope(Cell::new(None), async move {
        let _report = ReportOnDrop(report);
        work().await
    })
}

pub(crate) fn add(usage: Usage) {
    // Outside `metered`, nobody is counting.
    let _ = TOTAL.try_with(|total| total.set(Some(total.get().unwrap_or_default().plus(usage))));
}

/// Tokio keeps a task-local value in scope while it drops the future.
struct ReportOnDrop<R: Fn(Usage)>(R);

impl<R: Fn(Usage)> Drop for ReportOnDrop<R> {
    fn drop(&mut self) {
        if let Ok(Some(total)) = TOTAL.try_with(Cell::get) {
            self.0(total);
        }
    }
}
