//! Ctrl-C, and a request to terminate. Either ends the process, but never while a file is half written.

use std::{
    process,
    sync::{
        Arc, OnceLock, PoisonError, RwLock, RwLockReadGuard,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use crate::status::Status;

/// Signals this close together are one request: `timeout` sends one to the process and one to its group.
const ONE_REQUEST: Duration = Duration::from_millis(500);

/// Whoever writes a file reads this, and whoever ends the process writes it.
static WRITING: RwLock<()> = RwLock::new(());
static CAUGHT: OnceLock<Arc<AtomicBool>> = OnceLock::new();

/// If this fails, the signals still end the process, only less tidily.
#[cfg(unix)]
pub fn listen() {
    use signal_hook::{
        consts::{SIGINT, SIGTERM},
        iterator::Signals,
        low_level::emulate_default_handler,
    };

    let Ok(mut signals) = Signals::new([SIGINT, SIGTERM]) else { return };
    std::thread::spawn(move || {
        // A shell leaves its loop only if the command has died of the signal.
        signals.forever().for_each(|signal| answer(|| _ = emulate_default_handler(signal)));
    });
}

/// If this fails, Ctrl-C still ends the process, only less tidily.
#[cfg(windows)]
pub fn listen() {
    _ = ctrlc::set_handler(|| answer(|| ()));
}

fn answer(die: impl FnOnce()) {
    static FIRST: OnceLock<Instant> = OnceLock::new();
    if let Some(flag) = CAUGHT.get()
        && FIRST.get_or_init(Instant::now).elapsed() < ONE_REQUEST
    {
        return flag.store(true, Ordering::Relaxed);
    }
    let _nobody_writes = WRITING.write();
    die();
    process::exit(Status::Interrupted as i32);
}

/// From now on, the first Ctrl-C only sets this flag, so that the command can sum up.
pub fn catch() -> Arc<AtomicBool> {
    CAUGHT.get_or_init(Arc::default).clone()
}

/// Ctrl-C waits until this is dropped. A thread must not hold two.
pub fn put_off() -> RwLockReadGuard<'static, ()> {
    WRITING.read().unwrap_or_else(PoisonError::into_inner)
}
