//! Holds one of the flat layer's objects for Python, and lends it to calls.
//!
//! Nothing waits for the lock: a call that cannot have it comes from a callback, or from a thread that
//! ran during one, and waiting could never end.

use std::{
    any::Any,
    marker::PhantomData,
    ops::{Deref, DerefMut},
    ptr,
    sync::{
        Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
    },
    thread,
};

use pyo3::prelude::*;
use scoped_tls::scoped_thread_local;
use tickwright_flat::{self as flat, AnyId, Status, View};

use crate::{
    fault::{Fault, Result, guard},
    names::Names,
    values::In,
};

/// One of the flat layer's classes.
pub trait Held: Any + Send + Sync {
    fn world(&self) -> Option<View<'_>> {
        None
    }

    fn rules(&self) -> Option<&tickwright::Rules> {
        self.world().map(|view| view.0.rules())
    }
}

/// Empty once a call has taken the object.
type Slot = Option<Box<dyn Held>>;

scoped_thread_local!(static LENDER: Object);
scoped_thread_local!(static LENT: tickwright::World);

#[pyclass(frozen, module = "tickwright._native")]
pub struct Object {
    slot: RwLock<Slot>,
    names: Mutex<Names>,
}

fn unavailable<T>(error: TryLockError<T>) -> Fault {
    let (status, why) = match error {
        TryLockError::WouldBlock => (Status::Busy, "is in use by a call that has not ended"),
        TryLockError::Poisoned(_) => {
            (Status::Poisoned, "was left half changed by an earlier error: go on from a snapshot")
        }
    };
    Fault::new(status, format!("this object {why}"))
}

fn held(slot: &Slot) -> Result<&dyn Held> {
    let why = "this world was taken over by a server: read `server.world`";
    slot.as_deref().ok_or_else(|| Fault::new(Status::BadHandle, why))
}

fn of_another_class() -> Fault {
    Fault::new(Status::BadHandle, "this object is of another class")
}

/// A lock on an object that is known to be a `T`.
pub struct Lock<'a, G: Deref<Target = Slot>, T> {
    guard: G,
    object: &'a Object,
    class: PhantomData<T>,
}

impl<G: Deref<Target = Slot>, T: Held> Deref for Lock<'_, G, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.guard.as_deref().and_then(|it| (it as &dyn Any).downcast_ref()).expect("it is a T")
    }
}

impl<G: DerefMut<Target = Slot>, T: Held> DerefMut for Lock<'_, G, T> {
    fn deref_mut(&mut self) -> &mut T {
        let held = self.guard.as_deref_mut();
        held.and_then(|it| (it as &mut dyn Any).downcast_mut()).expect("it is a T")
    }
}

/// Any change may have been a reload.
impl<G: Deref<Target = Slot>, T> Drop for Lock<'_, G, T> {
    fn drop(&mut self) {
        if let Some(rules) =
            self.guard.as_deref().filter(|_| !thread::panicking()).and_then(Held::rules)
        {
            self.object.follow(rules);
        }
    }
}

impl Object {
    /// One without rules of its own, such as a preview, has the names of the object that made it.
    pub fn new(held: impl Held, maker: Option<&Self>) -> Self {
        let mut names = Names::default();
        match held.rules() {
            Some(rules) => names.follow(rules),
            None => names.rules = maker.and_then(|it| it.names().rules.clone()),
        }
        Self { slot: RwLock::new(Some(Box::new(held))), names: Mutex::new(names) }
    }

    fn names(&self) -> MutexGuard<'_, Names> {
        self.names.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn follow(&self, rules: &tickwright::Rules) {
        self.names().follow(rules);
    }

    fn lock<G: Deref<Target = Slot>, T: Held>(&self, guard: G) -> Result<Lock<'_, G, T>> {
        if !(held(&guard)? as &dyn Any).is::<T>() {
            return Err(of_another_class());
        }
        Ok(Lock { guard, object: self, class: PhantomData })
    }

    pub fn read<T: Held>(&self) -> Result<Lock<'_, RwLockReadGuard<'_, Slot>, T>> {
        self.lock(self.slot.try_read().map_err(unavailable)?)
    }

    pub fn write<T: Held>(&self) -> Result<Lock<'_, RwLockWriteGuard<'_, Slot>, T>> {
        self.lock(self.slot.try_write().map_err(unavailable)?)
    }

    pub fn take<T: Held>(&self) -> Result<T> {
        let held = self.write::<T>()?.guard.take();
        let taken = held.and_then(|it| (it as Box<dyn Any>).downcast().ok());
        taken.map(|it| *it).ok_or_else(of_another_class)
    }

    /// Reads the world that it holds, or that it has lent to a callback on this thread.
    pub fn view<R>(&self, read: impl FnOnce(View<'_>) -> Result<R>) -> Result<R> {
        if LENDER.is_set() && LENDER.with(|lender| ptr::eq(lender, self)) {
            return LENT.with(|world| read(View(world)));
        }
        let guard = self.slot.try_read().map_err(unavailable)?;
        read(held(&guard)?.world().ok_or_else(of_another_class)?)
    }

    /// Lets a callback read the world of an object that is being changed.
    pub fn lending<R>(&self, world: View<'_>, callback: impl FnOnce() -> R) -> R {
        LENDER.set(self, || LENT.set(world.0, callback))
    }
}

#[pymethods]
impl Object {
    fn name(&self, id: u64) -> PyResult<String> {
        guard(|| Ok(self.names().of(AnyId(id))))
    }

    fn id(&self, kind: &Bound<'_, PyAny>, name: &str) -> PyResult<u64> {
        guard(|| {
            let kind = flat::IdKind::read(kind, "kind")?;
            Ok(self.names().rules.as_ref().ok_or_else(of_another_class)?.id(kind, name)?.0)
        })
    }
}
