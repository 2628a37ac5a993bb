//! A progress bar that shows only on a terminal, and only once the work has taken a while.

use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

const PATIENCE: Duration = Duration::from_secs(1);

pub struct Progress {
    bar: ProgressBar,
    /// The thread that waits to show it, and what ends that wait.
    timer: Option<(JoinHandle<()>, Sender<()>)>,
}

impl Progress {
    pub fn new(title: String, steps: usize, is_wanted: bool) -> Self {
        let style = ProgressStyle::with_template("{msg} {bar:24} {pos}/{len} {elapsed}").expect("it is a constant");
        let bar = ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
        let bar = bar.with_style(style).with_message(title);
        let timer = is_wanted.then(|| {
            let (finished, end) = mpsc::channel();
            let bar = bar.clone();
            let show = move || {
                if end.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                    bar.set_draw_target(ProgressDrawTarget::stderr());
                    bar.enable_steady_tick(Duration::from_millis(200));
                }
            };
            (std::thread::spawn(show), finished)
        });
        Self { bar, timer }
    }

    pub fn advance(&self) {
        self.bar.inc(1);
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some((timer, finished)) = self.timer.take() {
            drop(finished);
            let _ = timer.join();
        }
        self.bar.finish_and_clear();
    }
}
