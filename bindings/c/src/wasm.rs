//! What JavaScript needs beside the C functions, since it can pass no pointer of its own: the module's
//! memory, and callbacks by number.

use std::{
    alloc::{Layout, alloc, dealloc},
    ffi::{c_char, c_void},
    panic,
    ptr::null_mut,
};

use tickwright_flat::{Detail, Num, Request, Status};

use crate::{
    callbacks::{tw_rules_builder_function, tw_server_step_with},
    generated::{RulesBuilder, Server},
};

#[link(wasm_import_module = "host")]
unsafe extern "C" {
    fn answer(callback: *mut c_void, arguments: *const Num, count: usize, out: *mut Num) -> bool;
    fn allows(
        callback: *mut c_void,
        it: *const Request,
        details: *const Detail,
        count: usize,
    ) -> bool;
    fn release(callback: *mut c_void);
    fn panicked(message: *const u8, size: usize);
}

fn layout(size: usize) -> Option<Layout> {
    Layout::from_size_align(size.max(1), 8).ok()
}

/// So many bytes, aligned for any record; null if there is no room.
#[unsafe(no_mangle)]
pub extern "C" fn tw_memory_new(size: usize) -> *mut u8 {
    // SAFETY: its size is not 0.
    layout(size).map_or(null_mut(), |layout| unsafe { alloc(layout) })
}

/// Gives back what [`tw_memory_new`] gave for this size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_memory_free(memory: *mut u8, size: usize) {
    if let Some(layout) = layout(size).filter(|_| !memory.is_null()) {
        unsafe { dealloc(memory, layout) };
    }
}

/// Has a panic tell the host its message before it traps.
#[unsafe(no_mangle)]
pub extern "C" fn tw_host_start() {
    panic::set_hook(Box::new(|panic| {
        let message = panic.to_string();
        // SAFETY: the host only reads these bytes.
        unsafe { panicked(message.as_ptr(), message.len()) };
    }));
}

/// As [`tw_rules_builder_function`], for one of the host's callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_host_add_function(
    builder: RulesBuilder,
    name: *const c_char,
    arguments: u8,
    version: u32,
    callback: *mut c_void,
) -> Status {
    let (body, release) = (Some(answer as _), Some(release as _));
    unsafe { tw_rules_builder_function(builder, name, arguments, version, body, callback, release) }
}

/// As [`tw_server_step_with`], for one of the host's callbacks.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tw_host_step_with(server: Server, callback: *mut c_void) -> Status {
    unsafe { tw_server_step_with(server, Some(allows), callback) }
}
