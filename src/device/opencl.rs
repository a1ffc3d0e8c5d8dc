//! The calls to OpenCL's driver.
//!
//! The contract with the rest of this folder, which alone can reach this file: a launch has the
//! arguments that its kernel declares, and its tables point only within its buffers. Oclgrind checks
//! both in CI. The driver checks the bounds of every transfer, and all transfers block, so it keeps
//! no pointer into the host's memory.

#![allow(unsafe_code, reason = "OpenCL is a C interface")]

use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::ptr;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use bytemuck::Pod;
use cpu_time::ThreadTime;
use opencl3::command_queue::{self, CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::{self, Context};
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::error_codes::ClError;
use opencl3::event::{self, CL_COMPLETE};
use opencl3::memory::{self, CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;
use opencl3::{kernel, program};

use super::failure::Failure;
use super::kernels::{self, Kernel};
use super::tuning::{GROUP_SIZES, Tuning};
use crate::search::CancelToken;

/// A wait sleeps for this share of the time that it has taken so far, and so overshoots by no more.
const NAP_SHARE: u32 = 6;
const NAPS: (Duration, Duration) = (Duration::from_micros(50), Duration::from_millis(10));
/// After a stop, launches in flight have so long to end. Some drivers crash if a program exits first.
const GRACE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// Some of NVIDIA's drivers hang on a fill of 2 GiB.
const LONGEST_FILL: usize = 1 << 30;

/// One of the driver's objects. `opencl3` would panic if releasing it failed, as it may on a lost device.
struct Owned<T: Release>(ManuallyDrop<T>);

trait Release {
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

fn own<T: Release>(object: T) -> Owned<T> {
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

/// The kernels, built for one device. They serve every board.
pub(super) struct Program {
    program: Owned<program::Program>,
    context: Owned<Context>,
    pub(super) group: usize,
    /// Enough groups to keep the device full.
    groups_in_flight: usize,
    /// PoCL 3 aborts if two queues run one kernel at once, on grids of different sizes.
    takes_turns: bool,
    /// Whether a launch has been given up on. Releasing anything might then block for good.
    is_hung: AtomicBool,
}

impl Program {
    /// With the first size of group that all the kernels allow.
    pub(super) fn build(device: Device, tuning: &Tuning) -> Result<Self, Failure> {
        let (context, most) = (own(Context::from_device(&device)?), device.max_work_group_size()?);
        let is_wanted = |&group: &usize| group <= most && tuning.group.is_none_or(|it| it == group);
        for group in GROUP_SIZES.into_iter().filter(is_wanted) {
            let mut options = kernels::build_options(group, tuning);
            if device.extensions()?.contains("cl_nv_compiler_options") {
                options += &format!(" -cl-nv-maxrregcount={}", tuning.registers);
            }
            let mut program = own(program::Program::create_from_source(&context, kernels::SOURCE)?);
            if let Err(error) = program.0.build(&[device.id()], &options) {
                let log = program.get_build_log(device.id()).unwrap_or_default();
                return Err(Failure::Build(format!("{error} {log}")));
            }
            let allows = |kernel: &Owned<kernel::Kernel>| {
                kernel.get_work_group_size(device.id()).is_ok_and(|most| most >= group)
            };
            if kernels_of(&program)?.iter().all(allows) {
                let groups_in_flight =
                    tuning.groups_per_unit * device.max_compute_units()?.max(1) as usize;
                let takes_turns = device.dev_type()? & CL_DEVICE_TYPE_CPU != 0
                    && device.version()?.contains("PoCL");
                return Ok(Self {
                    program,
                    context,
                    group,
                    groups_in_flight,
                    takes_turns,
                    is_hung: false.into(),
                });
            }
        }
        Err(Failure::Build("its groups have too few work-items".to_owned()))
    }
}

fn kernels_of(program: &program::Program) -> Result<Vec<Owned<kernel::Kernel>>, ClError> {
    kernels::NAMES.iter().map(|name| kernel::Kernel::create(program, name).map(own)).collect()
}

/// Memory on the device. It starts with none.
#[derive(Default)]
pub(super) struct Buffer {
    memory: Option<Owned<memory::Buffer<u8>>>,
    bytes: usize,
}

impl Buffer {
    fn memory(&mut self) -> Result<&mut memory::Buffer<u8>, ClError> {
        let memory = self.memory.as_mut().map(|memory| &mut *memory.0);
        memory.ok_or(ClError(opencl3::error_codes::CL_INVALID_MEM_OBJECT))
    }
}

pub(super) enum Argument<'a> {
    Buffer(&'a Buffer),
    Value(&'a [u8]),
}

pub(super) fn value(value: &impl Pod) -> Argument<'_> {
    Argument::Value(bytemuck::bytes_of(value))
}

/// A launch that has been sent.
pub(super) struct Launch(Owned<event::Event>);

impl Launch {
    /// The device's seconds from the start of this launch to the end of `last`, which must have ended.
    pub(super) fn seconds_until(&self, last: &Self) -> Result<f64, Failure> {
        let (start, end) = (self.0.profiling_command_start()?, last.0.profiling_command_end()?);
        Ok(end.saturating_sub(start) as f64 / 1e9)
    }
}

/// What a queue has cost the host so far.
#[derive(Clone, Copy, Default)]
pub(super) struct Usage {
    pub(super) launches: u64,
    pub(super) waits: u64,
    pub(super) cpu_while_waiting: Duration,
}

/// Commands that run in order.
pub(super) struct Queue {
    kernels: Vec<Owned<kernel::Kernel>>,
    queue: Owned<CommandQueue>,
    pub(super) program: Arc<Program>,
    pub(super) usage: Usage,
}

impl Queue {
    pub(super) fn new(program: Arc<Program>) -> Result<Self, Failure> {
        let queue = own(CommandQueue::create_default(&program.context, CL_QUEUE_PROFILING_ENABLE)?);
        Ok(Self { kernels: kernels_of(&program.program)?, queue, program, usage: Usage::default() })
    }

    pub(super) fn is_hung(&self) -> bool {
        self.program.is_hung.load(Ordering::Relaxed)
    }

    pub(super) fn groups_in_flight(&self) -> usize {
        self.program.groups_in_flight
    }

    /// Makes room for so many bytes. What the buffer held is lost if it has to grow.
    pub(super) fn reserve(&self, buffer: &mut Buffer, bytes: usize) -> Result<(), Failure> {
        if buffer.bytes < bytes.max(1) {
            *buffer = Buffer::default();
            let (context, bytes) = (&self.program.context, bytes.max(1));
            // SAFETY: it is given no host memory.
            let memory = unsafe {
                memory::Buffer::create(context, CL_MEM_READ_WRITE, bytes, ptr::null_mut())
            }?;
            *buffer = Buffer { memory: Some(own(memory)), bytes };
        }
        Ok(())
    }

    /// Some drivers spin while it blocks, so call it while the queue is idle. `values` must not be empty.
    pub(super) fn upload(&self, to: &mut Buffer, values: &[impl Pod]) -> Result<(), Failure> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.reserve(to, bytes.len().next_power_of_two())?;
        // SAFETY: it blocks until `bytes` have been read.
        own(unsafe { self.queue.enqueue_write_buffer(to.memory()?, CL_BLOCKING, 0, bytes, &[]) }?);
        Ok(())
    }

    /// The first so many values. As with an upload, [`wait`](Self::wait) first.
    pub(super) fn download<T: Pod>(
        &self,
        from: &mut Buffer,
        len: usize,
    ) -> Result<Vec<T>, Failure> {
        let mut values = vec![T::zeroed(); len];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        // SAFETY: it blocks until `bytes` have been written, and any bytes are a `T`.
        own(unsafe { self.queue.enqueue_read_buffer(from.memory()?, CL_BLOCKING, 0, bytes, &[]) }?);
        Ok(values)
    }

    /// Zeroes so many 32-bit words, from the `first` on.
    pub(super) fn zero(
        &self,
        buffer: &mut Buffer,
        first: usize,
        words: usize,
    ) -> Result<(), Failure> {
        let end = (first + words) * size_of::<u32>();
        for start in (first * size_of::<u32>()..end).step_by(LONGEST_FILL) {
            let bytes = (end - start).min(LONGEST_FILL);
            // SAFETY: the driver copies the pattern before it returns.
            own(unsafe {
                self.queue.enqueue_fill_buffer(buffer.memory()?, &[0; 4], start, bytes, &[])
            }?);
        }
        Ok(())
    }

    pub(super) fn launch(
        &mut self,
        kernel: Kernel,
        groups: usize,
        arguments: &[Argument<'_>],
    ) -> Result<Launch, Failure> {
        let kernel = &self.kernels[kernel as usize];
        for (index, argument) in (0..).zip(arguments) {
            match argument {
                Argument::Buffer(buffer) => {
                    let memory = buffer.memory.as_ref().map_or(ptr::null_mut(), |it| it.get());
                    // SAFETY: by the contract, the kernel takes a buffer here.
                    unsafe { kernel.set_arg(index, &memory) }?;
                }
                // SAFETY: the driver copies so many bytes, and by the contract the kernel takes them.
                Argument::Value(bytes) => unsafe {
                    kernel::set_kernel_arg(kernel.get(), index, bytes.len(), bytes.as_ptr().cast())
                }
                .map_err(ClError)?,
            }
        }
        let (group, items) = (self.program.group, groups * self.program.group);
        self.usage.launches += 1;
        static TURN: Mutex<()> = Mutex::new(());
        let turn = self.program.takes_turns.then(|| TURN.lock());
        // SAFETY: both sizes have the one dimension that is named, and the contract covers the kernel.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &items, &group, &[])
        }?;
        let launch = Launch(own(event));
        turn.map_or(Ok(()), |_turn| launch.0.wait())?;
        Ok(launch)
    }

    /// Sleeps until the launch has ended. The driver's own wait would keep a core busy on NVIDIA.
    pub(super) fn wait(&mut self, launch: &Launch, stop: &CancelToken) -> Result<(), Failure> {
        self.queue.flush()?;
        // Naps are added up, since a clock would run on while the process is suspended.
        let (mut slept, mut patience, cpu_start) =
            (Duration::ZERO, LONGEST_WAIT, ThreadTime::try_now());
        loop {
            match launch.0.command_execution_status()?.0 {
                CL_COMPLETE => break,
                error @ ..0 => return Err(ClError(error).into()),
                _ if slept > patience => {
                    self.program.is_hung.store(true, Ordering::Relaxed);
                    return Err(stop.check().map_or_else(Failure::from, |()| Failure::Hung));
                }
                _ if stop.is_cancelled() => patience = patience.min(slept + GRACE),
                _ => {}
            }
            let nap = (slept / NAP_SHARE).clamp(NAPS.0, NAPS.1);
            std::thread::sleep(nap);
            slept += nap;
        }
        self.usage.waits += 1;
        self.usage.cpu_while_waiting +=
            cpu_start.and_then(|it| it.try_elapsed()).unwrap_or_default();
        Ok(stop.check()?)
    }
}
