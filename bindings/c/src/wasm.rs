//! Memory for a host of WebAssembly, which can pass only pointers into the module's own.

use std::{
    alloc::{Layout, alloc, dealloc},
    ptr::null_mut,
};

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
