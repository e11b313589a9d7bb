//! Every object that C holds, behind a handle that is checked at each use.
//!
//! A handle is a slot's place, the kind of its object, and the slot's generation, in 52 bits. A slot has a
//! lock, which is only ever tried: so a second thread, or a callback that calls back in, gets an error
//! and never a race or a deadlock. A panic while an object is being changed poisons that lock.

use std::{
    any::Any,
    cell::Cell,
    marker::PhantomData,
    ops::{Deref, DerefMut},
    ptr::NonNull,
    sync::{
        Mutex, OnceLock, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
        TryLockResult,
        atomic::{AtomicU64, Ordering},
    },
};

use tickwright_flat::{Error, Result, Status, View};

use crate::{
    errors::guard,
    generated::{CLASSES, view_of},
};

pub trait Object: Any + Send + Sync {
    /// Its place in [`CLASSES`].
    const KIND: usize;
}

const PLACES: u64 = 1 << 20;
const GENERATION: u64 = PLACES << 4;
const HANDLES: u64 = 1 << 52;
const CHUNK: usize = 1 << 10;

type Held = Option<Box<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Slot {
    /// 0 while it is empty. It changes only under the lock.
    handle: AtomicU64,
    object: RwLock<Held>,
}

/// Slots never move, so finding one takes no lock.
static SLOTS: [OnceLock<Box<[Slot]>>; PLACES as usize / CHUNK] = [const { OnceLock::new() }; _];

/// How many places have ever been used, and the next handle, without a kind, of each that is free again.
static FREE: Mutex<(u64, Vec<u64>)> = Mutex::new((0, Vec::new()));

fn place(handle: u64) -> usize {
    (handle % PLACES) as usize
}

/// Kinds are counted from 1, so that a small number is no handle.
fn class(handle: u64) -> Option<&'static str> {
    CLASSES.get(((handle % GENERATION / PLACES) as usize).checked_sub(1)?).copied()
}

pub fn insert<T: Object>(object: T) -> Result<u64> {
    let handle = {
        let (used, free) = &mut *FREE.lock().unwrap_or_else(PoisonError::into_inner);
        match free.pop() {
            Some(handle) => handle,
            None if *used < PLACES => std::mem::replace(used, *used + 1) + GENERATION,
            None => {
                let message = format!("there are {PLACES} objects already: free some");
                return Err(Error::new(Status::BadArgument, message));
            }
        }
    } + (T::KIND as u64 + 1) * PLACES;
    let fresh = || (0..CHUNK).map(|_| Slot::default()).collect();
    let slot = &SLOTS[place(handle) / CHUNK].get_or_init(fresh)[place(handle) % CHUNK];
    let mut held = slot.object.write().unwrap_or_else(PoisonError::into_inner);
    *held = Some(Box::new(object));
    slot.handle.store(handle, Ordering::Release);
    Ok(handle)
}

#[cold]
fn bad(handle: u64, wanted: &str) -> Error {
    let found = match class(handle) {
        _ if handle == 0 => "null".into(),
        Some(class) if slot(handle).is_some() => format!("a {class}"),
        Some(class) => format!("a {class} that has been freed, or that a server has taken"),
        None => format!("{handle:#x}, which is no handle"),
    };
    Error::new(Status::BadHandle, format!("expected a {wanted}, not {found}"))
}

#[inline]
fn slot(handle: u64) -> Option<&'static Slot> {
    let slot = &SLOTS[place(handle) / CHUNK].get()?[place(handle) % CHUNK];
    (handle != 0 && slot.handle.load(Ordering::Acquire) == handle).then_some(slot)
}

#[cold]
fn not_locked<G>(handle: u64, error: &TryLockError<G>) -> Error {
    let class = class(handle).unwrap_or_default();
    let (status, why) = match error {
        TryLockError::WouldBlock => {
            (Status::Busy, "is in use, by another thread or by this call's caller")
        }
        TryLockError::Poisoned(_) => {
            (Status::Poisoned, "can only be freed: an earlier call stopped half way")
        }
    };
    Error::new(status, format!("the {class} {why}"))
}

/// Takes a slot's lock, and makes sure that the object was not freed just before.
#[inline]
fn lock<G>(
    handle: u64,
    wanted: &str,
    how: impl FnOnce(&'static RwLock<Held>) -> TryLockResult<G>,
) -> Result<G> {
    let slot = slot(handle).ok_or_else(|| bad(handle, wanted))?;
    let locked = how(&slot.object).map_err(|error| not_locked(handle, &error))?;
    let is_there = slot.handle.load(Ordering::Acquire) == handle;
    if is_there { Ok(locked) } else { Err(bad(handle, wanted)) }
}

/// An object of a known kind, for as long as its lock is held.
pub struct Locked<G, T>(G, PhantomData<T>);

pub type Read<T> = Locked<RwLockReadGuard<'static, Held>, T>;
pub type Write<T> = Locked<RwLockWriteGuard<'static, Held>, T>;

impl<G: Deref<Target = Held>, T: Object> Deref for Locked<G, T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.0.as_ref().and_then(|it| it.downcast_ref()).expect("its handle tells its kind")
    }
}

impl<T: Object> DerefMut for Write<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.0.as_mut().and_then(|it| it.downcast_mut()).expect("its handle tells its kind")
    }
}

#[inline]
fn check_kind<T: Object>(handle: u64) -> Result<&'static str> {
    let (wanted, is_right) = (CLASSES[T::KIND], handle % GENERATION / PLACES == T::KIND as u64 + 1);
    if is_right { Ok(wanted) } else { Err(bad(handle, wanted)) }
}

#[inline]
pub fn read<T: Object>(handle: u64) -> Result<Read<T>> {
    Ok(Locked(lock(handle, check_kind::<T>(handle)?, RwLock::try_read)?, PhantomData))
}

pub fn read_if_given<T: Object>(handle: u64) -> Result<Option<Read<T>>> {
    (handle != 0).then(|| read(handle)).transpose()
}

#[inline]
pub fn write<T: Object>(handle: u64) -> Result<Write<T>> {
    Ok(Locked(lock(handle, check_kind::<T>(handle)?, RwLock::try_write)?, PhantomData))
}

/// Empties a slot. One whose generations have run out is never used again.
fn remove(handle: u64, mut held: RwLockWriteGuard<'_, Held>) -> Held {
    let object = held.take();
    if let Some(slot) = slot(handle) {
        slot.handle.store(0, Ordering::Release);
        slot.object.clear_poison();
    }
    drop(held);
    let next = (handle / GENERATION + 1) * GENERATION + handle % PLACES;
    FREE.lock().unwrap_or_else(PoisonError::into_inner).1.extend((next < HANDLES).then_some(next));
    object
}

pub fn take<T: Object>(handle: u64) -> Result<T> {
    let object = remove(handle, write::<T>(handle)?.0);
    Ok(*object.and_then(|it| it.downcast().ok()).expect("its handle tells its kind"))
}

/// Frees an object of any kind, even a poisoned one. Freeing 0 does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tw_free(object: u64) -> Status {
    let despite_poison = |lock: &'static RwLock<Held>| match lock.try_write() {
        Err(TryLockError::Poisoned(poisoned)) => Ok(poisoned.into_inner()),
        other => other,
    };
    guard(|| {
        if object != 0 {
            remove(object, lock(object, "living object", despite_poison)?);
        }
        Ok(Status::Ok)
    })
}

thread_local! {
    /// A server that is locked further up this thread's stack, and its world.
    static LENT: Cell<Option<(u64, NonNull<View<'static>>)>> = const { Cell::new(None) };
}

/// Lets a callback read the world of the object whose call it is in.
pub fn lending<T>(handle: u64, view: View<'_>, call: impl FnOnce() -> T) -> T {
    struct Restore(Option<(u64, NonNull<View<'static>>)>);

    impl Drop for Restore {
        fn drop(&mut self) {
            LENT.set(self.0);
        }
    }

    let _restore = Restore(LENT.replace(Some((handle, NonNull::from(&view).cast()))));
    call()
}

/// The world of any object that has one.
pub enum Viewing {
    Locked(RwLockReadGuard<'static, Held>),
    Lent(NonNull<View<'static>>),
}

impl Viewing {
    #[inline]
    pub fn view(&self) -> View<'_> {
        match self {
            Self::Locked(held) => {
                held.as_deref().and_then(|it| view_of(it)).expect("it was seen to have one")
            }
            // SAFETY: this lives within one exported call, which ends before the `lending` around it does.
            Self::Lent(view) => unsafe { view.read() },
        }
    }
}

#[inline]
pub fn view(handle: u64) -> Result<Viewing> {
    const WANTED: &str = "World, Client, Server or Player";
    match lock(handle, WANTED, RwLock::try_read) {
        Ok(held) if held.as_deref().is_some_and(|it| view_of(it).is_some()) => {
            Ok(Viewing::Locked(held))
        }
        Ok(_) => Err(bad(handle, WANTED)),
        Err(error) => {
            LENT.get().filter(|it| it.0 == handle).map(|it| Viewing::Lent(it.1)).ok_or(error)
        }
    }
}
