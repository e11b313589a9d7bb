//! The two calls that take code of the game's.

use std::{
    ffi::{c_char, c_void},
    panic::resume_unwind,
};

use tickwright_flat::{self as flat, Detail, Error, Num, Request, Status};

use crate::{
    errors::guard,
    generated::{RulesBuilder, Server},
    input, table,
};

/// One of the game's functions. It writes its answer to `out`, and gives true. False stops the call that
/// needed the answer, with `TW_STATUS_FUNCTION_FAILED`. It may not throw or jump.
pub type Function = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        arguments: *const Num,
        count: usize,
        out: *mut Num,
    ) -> bool,
>;

/// Says that a function's context is no longer needed. It comes on whichever thread frees the last user.
pub type Release = Option<unsafe extern "C" fn(context: *mut c_void)>;

/// Says whether a request may run, given its details. It may read the server's world, but not change the
/// server, throw or jump.
pub type Permission = Option<
    unsafe extern "C" fn(
        context: *mut c_void,
        request: *const Request,
        details: *const Detail,
        count: usize,
    ) -> bool,
>;

struct Context(*mut c_void, Release);

// SAFETY: the caller promises that the function, and its release, may be called from any thread.
unsafe impl Send for Context {}
unsafe impl Sync for Context {}

impl Context {
    fn get(&self) -> *mut c_void {
        self.0
    }
}

impl Drop for Context {
    fn drop(&mut self) {
        if let Some(release) = self.1 {
            // SAFETY: the caller gave it for this.
            unsafe { release(self.0) };
        }
    }
}

/// Lets expressions call a function with so many arguments. It must be pure, use no floats, and be safe to
/// call from any thread that uses the rules. Raise its version when its results change.
/// `release` may be null. Otherwise it is called once, even if this call fails.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_rules_builder_function(
    rules_builder: RulesBuilder,
    name: *const c_char,
    arguments: u8,
    version: u32,
    body: Function,
    context: *mut c_void,
    release: Release,
) -> Status {
    guard(|| {
        let context = Context(context, release);
        let name = unsafe { input::text(name, "name") }?;
        let body = body.ok_or_else(|| input::bad("body", "is null"))?;
        let failure =
            Error::new(Status::FunctionFailed, format!("the game's function `{name}` failed"));
        let call = move |given: &[Num]| {
            let mut answer = Num::default();
            // No number would be right, and a wrong one would be a desync.
            if !unsafe { body(context.get(), given.as_ptr(), given.len(), &raw mut answer) } {
                resume_unwind(Box::new(failure.clone()));
            }
            answer
        };
        let mut builder = table::write::<flat::RulesBuilder>(rules_builder)?;
        builder.function(name, arguments, version, Box::new(call));
        Ok(Status::Ok)
    })
}

/// As `tw_server_step`, but the game says which requests may run.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_server_step_with(
    server: Server,
    allows: Permission,
    context: *mut c_void,
) -> Status {
    guard(|| {
        let allows = allows.ok_or_else(|| input::bad("allows", "is null"))?;
        table::write::<flat::Server>(server)?.step_with(&mut |request, details, world| {
            let ask = || unsafe { allows(context, request, details.as_ptr(), details.len()) };
            table::lending(server, world, ask)
        });
        Ok(Status::Ok)
    })
}
