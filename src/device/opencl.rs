//! The calls to OpenCL's driver.
//!
//! The contract with the rest of this folder, which alone can reach this file: a launch has the
//! arguments that its kernel declares, and its tables point only within its buffers. Oclgrind checks
//! both in CI. The driver checks the bounds of every transfer, and all transfers block, so it keeps
//! no pointer into the host's memory.

#![allow(unsafe_code, reason = "OpenCL is a C interface")]

use std::mem::{ManuallyDrop, take};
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
use super::kernels::{self, Kernel, Outcome};
use super::outcomes;
use super::tuning::{GROUP_SIZES, Tuning};
use crate::search::CancelToken;

/// A wait sleeps for this share of the time that it has taken so far, and so overshoots by no more.
const NAP_SHARE: u32 = 6;
const NAPS: (Duration, Duration) = (Duration::from_micros(50), Duration::from_millis(10));
/// After a stop, launches in flight have so long to end. Some drivers crash if a program exits first.
const GRACE: Duration = Duration::from_secs(2);
const LONGEST_WAIT: Duration = Duration::from_secs(600);

/// The most launches between two calls of [`Queue::finish`].
pub(super) const MOST_LAUNCHES: usize = 288;
const OUTCOME_BYTES: usize = (1 + MOST_LAUNCHES) * size_of::<Outcome>();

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
pub(super) struct Launch {
    event: Arc<Owned<event::Event>>,
    /// Its place among the outcomes of its flight.
    pub(super) place: usize,
}

impl Launch {
    /// The device's seconds from the start of this launch to the end of `last`, which must have ended.
    pub(super) fn seconds_until(&self, last: &Self) -> Result<f64, Failure> {
        let (start, end) =
            (self.event.profiling_command_start()?, last.event.profiling_command_end()?);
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

/// Commands that run in order. Those that are sent before the host looks at any are a *flight*.
pub(super) struct Queue {
    kernels: Vec<Owned<kernel::Kernel>>,
    /// Every command of the flight, since a driver may report a failure in that one's event alone.
    events: Vec<Arc<Owned<event::Event>>>,
    /// The flight's launches, each with its groups.
    launches: Vec<(Kernel, u32)>,
    /// One for each launch, after a first that belongs to none.
    outcomes: Buffer,
    queue: Owned<CommandQueue>,
    pub(super) program: Arc<Program>,
    pub(super) usage: Usage,
    /// Whether a stop ends the work after the flight. Either way it shortens the wait for a hung one.
    pub(super) heeds_stop: bool,
}

impl Queue {
    pub(super) fn new(program: Arc<Program>) -> Result<Self, Failure> {
        let queue = Self {
            queue: own(CommandQueue::create_default(&program.context, CL_QUEUE_PROFILING_ENABLE)?),
            kernels: kernels_of(&program.program)?,
            events: Vec::new(),
            launches: Vec::new(),
            outcomes: Buffer::default(),
            program,
            usage: Usage::default(),
            heeds_stop: true,
        };
        let mut outcomes = Buffer::default();
        queue.reserve(&mut outcomes, OUTCOME_BYTES)?;
        Ok(Self { outcomes, ..queue })
    }

    pub(super) fn launches_in_flight(&self) -> usize {
        self.launches.len()
    }

    pub(super) fn is_hung(&self) -> bool {
        self.program.is_hung.load(Ordering::Relaxed)
    }

    pub(super) fn groups_in_flight(&self) -> usize {
        self.program.groups_in_flight
    }

    /// Makes the buffer at least `bytes` long. What the buffer held is lost if it has to grow.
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
    pub(super) fn upload(&mut self, to: &mut Buffer, values: &[impl Pod]) -> Result<(), Failure> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.reserve(to, bytes.len().next_power_of_two())?;
        // SAFETY: it blocks until `bytes` have been read.
        let event =
            unsafe { self.queue.enqueue_write_buffer(to.memory()?, CL_BLOCKING, 0, bytes, &[]) }?;
        self.events.push(Arc::new(own(event)));
        Ok(())
    }

    /// The first `len` values. Call it after [`finish`](Self::finish).
    pub(super) fn download<T: Pod>(
        &self,
        from: &mut Buffer,
        len: usize,
    ) -> Result<Vec<T>, Failure> {
        let mut values = vec![T::zeroed(); len];
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut values);
        // SAFETY: it blocks until `bytes` have been written, and any bytes are a `T`.
        let event =
            unsafe { self.queue.enqueue_read_buffer(from.memory()?, CL_BLOCKING, 0, bytes, &[]) }?;
        has_ended(&own(event)).map(|_| values)
    }

    /// Zeroes `words` of 32 bits, from the `first` on.
    pub(super) fn zero(
        &mut self,
        buffer: &mut Buffer,
        first: usize,
        words: usize,
    ) -> Result<(), Failure> {
        let end = (first + words) * size_of::<u32>();
        for start in (first * size_of::<u32>()..end).step_by(LONGEST_FILL) {
            let bytes = (end - start).min(LONGEST_FILL);
            // SAFETY: the driver copies the pattern before it returns.
            let event = unsafe {
                self.queue.enqueue_fill_buffer(buffer.memory()?, &[0; 4], start, bytes, &[])
            }?;
            self.events.push(Arc::new(own(event)));
        }
        Ok(())
    }

    /// It adds the last two arguments of every kernel: the outcomes, and the launch's own place there.
    pub(super) fn launch(
        &mut self,
        kernel: Kernel,
        groups: usize,
        arguments: &[Argument<'_>],
    ) -> Result<Launch, Failure> {
        let place = self.launches.len();
        assert!(place < MOST_LAUNCHES, "a kernel would write past the outcomes");
        if place == 0 {
            let mut outcomes = take(&mut self.outcomes);
            let zeroed = self.zero(&mut outcomes, 0, OUTCOME_BYTES / size_of::<u32>());
            self.outcomes = outcomes;
            zeroed?;
        }
        self.launches.push((kernel, groups as u32));
        let (kernel, own_outcome) = (&self.kernels[kernel as usize], 1 + place as u32);
        let last = [Argument::Buffer(&self.outcomes), value(&own_outcome)];
        for (index, argument) in (0..).zip(arguments.iter().chain(&last)) {
            match argument {
                Argument::Buffer(buffer) => {
                    let memory = buffer.memory.as_ref().map_or(ptr::null_mut(), |it| it.get());
                    // SAFETY: by the contract, the kernel takes a buffer here.
                    unsafe { kernel.set_arg(index, &memory) }?;
                }
                // SAFETY: the driver copies the bytes, and by the contract the kernel takes as many.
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
        let event = Arc::new(own(event));
        self.events.push(Arc::clone(&event));
        turn.map_or(Ok(()), |_turn| event.wait())?;
        Ok(Launch { event, place })
    }

    /// Waits for the flight, checks that all of it has run, and gives its launches' outcomes.
    pub(super) fn finish(&mut self, stop: &CancelToken) -> Result<Vec<Outcome>, Failure> {
        self.wait(stop)?;
        let (launches, mut buffer) = (take(&mut self.launches), take(&mut self.outcomes));
        let outcomes = self.download(&mut buffer, 1 + launches.len());
        self.outcomes = buffer;
        let outcomes = outcomes?.split_off(1);
        outcomes::verify(&outcomes, &launches)?;
        if self.heeds_stop {
            stop.check()?;
        }
        Ok(outcomes)
    }

    /// Sleeps until every command has ended. The driver's own wait would keep a core busy on NVIDIA.
    fn wait(&mut self, stop: &CancelToken) -> Result<(), Failure> {
        self.queue.flush()?;
        // Naps are added up, since a clock would run on while the process is suspended.
        let (mut slept, mut patience, cpu_start) =
            (Duration::ZERO, LONGEST_WAIT, ThreadTime::try_now());
        // In order, since what follows a failed command may never start.
        for event in &self.events {
            while !has_ended(event)? {
                if slept > patience {
                    self.program.is_hung.store(true, Ordering::Relaxed);
                    return Err(stop.check().map_or_else(Failure::from, |()| Failure::Hung));
                } else if stop.is_cancelled() {
                    patience = patience.min(slept + GRACE);
                }
                let nap = (slept / NAP_SHARE).clamp(NAPS.0, NAPS.1);
                std::thread::sleep(nap);
                slept += nap;
            }
        }
        self.events.clear();
        self.usage.waits += 1;
        self.usage.cpu_while_waiting +=
            cpu_start.and_then(|it| it.try_elapsed()).unwrap_or_default();
        Ok(())
    }
}

fn has_ended(event: &event::Event) -> Result<bool, Failure> {
    match event.command_execution_status()?.0 {
        error @ ..0 => Err(ClError(error).into()),
        status => Ok(status == CL_COMPLETE),
    }
}
