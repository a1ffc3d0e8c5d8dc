//! Releasing the driver's objects.

use std::mem::ManuallyDrop;
use std::ops::Deref;

use opencl3::command_queue::{self, CommandQueue};
use opencl3::context::{self, Context};
use opencl3::memory::{self, ClMem};
use opencl3::{event, kernel, program};

/// One of the driver's objects. `opencl3` would panic if releasing it failed, as it may on a lost device.
pub(super) struct Owned<T: Release>(pub(super) ManuallyDrop<T>);

pub(super) trait Release {
    /// # Safety
    ///
    /// The object must not be used or dropped afterwards.
    unsafe fn release(&self);
}

macro_rules! released_by {
    ($($object:ty => $release:path,)*) => {$(
        impl Release for $object {
            unsafe fn release(&self) {
                // SAFETY: the caller gives up its one reference.
                let _ = unsafe { $release(self.get()) };
            }
        }
    )*};
}

released_by! {
    Context => context::context::release_context,
    CommandQueue => command_queue::release_command_queue,
    program::Program => program::release_program,
    kernel::Kernel => kernel::release_kernel,
    memory::Buffer<u8> => memory::release_mem_object,
    event::Event => event::release_event,
}

pub(super) fn own<T: Release>(object: T) -> Owned<T> {
    Owned(ManuallyDrop::new(object))
}

impl<T: Release> Drop for Owned<T> {
    fn drop(&mut self) {
        // SAFETY: this is its last use, and `ManuallyDrop` keeps it from being dropped.
        unsafe { self.0.release() }
    }
}

impl<T: Release> Deref for Owned<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}
