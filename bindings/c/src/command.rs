//! A command in the caller's own memory.

use tickwright_flat::{self as flat, Argument, Error, Result, Status};

use crate::input;

/// A command, in memory of the caller's: see `TW_COMMAND`. A constructor such as `tw_command_apply` begins it
/// anew, and options such as `tw_command_by` add to it. It can be run any number of times. If one of those
/// calls fails, running it is an error, so only that last status needs to be looked at.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Command {
    /// Its memory.
    pub bytes: *mut u8,
    /// How many bytes that has.
    pub capacity: usize,
    /// How many it needs.
    pub size: usize,
}

/// The size of a command that was given a bad argument.
const BROKEN: usize = usize::MAX;

#[inline]
pub unsafe fn read<'a>(command: *const Command) -> Result<flat::Command<'a>> {
    let Command { bytes, capacity, size } = unsafe { input::record(command, "command") }?;
    if size <= capacity {
        return Ok(flat::Command(unsafe { input::list(bytes, size, "command") }?));
    }
    let message = match size {
        BROKEN => "a call that built the command has failed".into(),
        _ => format!("the command needs {size} bytes, and has {capacity}"),
    };
    Err(Error::new(Status::BadCommand, message))
}

/// Adds one call to a command, which is broken until [`finish`](Self::finish).
pub struct Writer<'a> {
    command: &'a mut Command,
    size: usize,
}

impl Writer<'_> {
    #[inline]
    pub unsafe fn begin(command: *mut Command, number: u32) -> Result<Self> {
        unsafe { Self::after(command, |_| 0, number) }
    }

    /// An option on an empty command makes one that no world takes.
    #[inline]
    pub unsafe fn extend(command: *mut Command, number: u32) -> Result<Self> {
        unsafe { Self::after(command, |command| command.size, number) }
    }

    #[inline]
    unsafe fn after(
        command: *mut Command,
        kept: fn(&Command) -> usize,
        number: u32,
    ) -> Result<Self> {
        input::check(command, 1, "command")?;
        let command = unsafe { &mut *command };
        let size = kept(command);
        command.size = BROKEN;
        input::check(command.bytes, command.capacity, "command")?;
        let mut writer = Self { command, size };
        writer.put(&number);
        Ok(writer)
    }

    #[inline]
    pub fn put(&mut self, argument: &(impl Argument + ?Sized)) {
        argument.write(&mut |bytes| {
            let end = self.size.saturating_add(bytes.len());
            if end <= self.command.capacity && !bytes.is_empty() {
                // SAFETY: the caller has promised so many bytes.
                unsafe { self.command.bytes.add(self.size).copy_from(bytes.as_ptr(), bytes.len()) };
            }
            self.size = end;
        });
    }

    #[inline]
    pub fn finish(self) -> Status {
        self.command.size = self.size;
        if self.size <= self.command.capacity { Status::Ok } else { Status::ShortBuffer }
    }
}
