//! Sending commands to a device, and waiting for them.

use std::mem::take;
use std::ptr;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use bytemuck::Pod;
use cpu_time::ThreadTime;
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::error_codes::ClError;
use opencl3::event::{self, CL_COMPLETE};
use opencl3::kernel;
use opencl3::memory::{self, CL_MEM_READ_WRITE, ClMem};
use opencl3::types::CL_BLOCKING;

use super::owned::{Owned, own};
use super::program::Program;
use crate::device::failure::Failure;
use crate::device::guard::Pulse;
use crate::device::kernels::{Kernel, NAMES, Outcome};
use crate::device::outcomes;
use crate::device::stopwatch::{Stopwatch, Times};
use crate::search::CancelToken;

/// A wait sleeps for this share of the time that it has taken so far, and so overshoots by no more.
const NAP_SHARE: u32 = 6;
const NAPS: (Duration, Duration) = (Duration::from_micros(50), Duration::from_millis(10));

/// The most launches between two calls of [`Queue::finish`].
pub(crate) const MOST_LAUNCHES: usize = 288;
const OUTCOME_BYTES: usize = (1 + MOST_LAUNCHES) * size_of::<Outcome>();

/// Some of NVIDIA's drivers hang on a fill of 2 GiB.
const LONGEST_FILL: usize = 1 << 30;

/// Memory on the device. It starts with none.
#[derive(Default)]
pub(crate) struct Buffer {
    memory: Option<Owned<memory::Buffer<u8>>>,
    bytes: usize,
}

impl Buffer {
    fn memory(&mut self) -> Result<&mut memory::Buffer<u8>, ClError> {
        let memory = self.memory.as_mut().map(|memory| &mut *memory.0);
        memory.ok_or(ClError(opencl3::error_codes::CL_INVALID_MEM_OBJECT))
    }
}

pub(crate) enum Argument<'a> {
    Buffer(&'a Buffer),
    Value(&'a [u8]),
}

pub(crate) fn value(value: &impl Pod) -> Argument<'_> {
    Argument::Value(bytemuck::bytes_of(value))
}

/// What a flight's launches did, in the order of their places.
pub(crate) struct Landing {
    pub(crate) outcomes: Vec<Outcome>,
    pub(crate) times: Times,
}

/// What a queue has cost so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    pub(crate) launches: u64,
    pub(crate) waits: u64,
    pub(crate) cpu_while_waiting: Duration,
    /// The device's, for each kernel, as far as the driver's clock tells.
    pub(crate) seconds: [f64; NAMES.len()],
}

/// Commands that run in order. Those that are sent before the host looks at any are a *flight*.
pub(crate) struct Queue {
    kernels: Vec<Owned<kernel::Kernel>>,
    /// Every command of the flight, since a driver may report a failure in that one's event alone.
    events: Vec<Owned<event::Event>>,
    /// The flight's launches, each with its groups, and their places among the events.
    launches: Vec<(Kernel, u32)>,
    launch_events: Vec<usize>,
    first_launch: Instant,
    stopwatch: Stopwatch,
    pulse: Pulse,
    /// Enough groups to keep the device full.
    pub(crate) groups_in_flight: usize,
    /// One for each launch, after a first that belongs to none.
    outcomes: Buffer,
    queue: Owned<CommandQueue>,
    program: Arc<Program>,
    pub(crate) usage: Usage,
    /// Whether a stop ends the work after the flight.
    pub(crate) heeds_stop: bool,
}

impl Queue {
    pub(crate) fn new(
        program: Arc<Program>,
        groups_per_unit: usize,
        pulse: Pulse,
    ) -> Result<Self, Failure> {
        let queue = Self {
            queue: own(CommandQueue::create_default(&program.context, CL_QUEUE_PROFILING_ENABLE)?),
            kernels: program.kernels()?,
            events: Vec::new(),
            launches: Vec::new(),
            launch_events: Vec::new(),
            first_launch: Instant::now(),
            stopwatch: Stopwatch::default(),
            pulse,
            groups_in_flight: groups_per_unit * program.compute_units,
            outcomes: Buffer::default(),
            program,
            usage: Usage::default(),
            heeds_stop: true,
        };
        let mut outcomes = Buffer::default();
        queue.reserve(&mut outcomes, OUTCOME_BYTES)?;
        Ok(Self { outcomes, ..queue })
    }

    /// Changes to other kernels of the same compiler.
    pub(crate) fn load(
        &mut self,
        program: Arc<Program>,
        groups_per_unit: usize,
    ) -> Result<(), Failure> {
        self.forget_flight();
        (self.kernels, self.groups_in_flight) =
            (program.kernels()?, groups_per_unit * program.compute_units);
        self.program = program;
        Ok(())
    }

    /// Lets it go on after a command has failed. If the device is lost, the next will fail too.
    pub(crate) fn forget_flight(&mut self) {
        (self.events, self.launches, self.launch_events) = Default::default();
    }

    pub(crate) fn launches_in_flight(&self) -> usize {
        self.launches.len()
    }

    /// As [`reserve`](Self::reserve), and the memory is really taken: drivers put that off until the first use.
    pub(crate) fn claim(&mut self, buffer: &mut Buffer, bytes: usize) -> Result<(), Failure> {
        self.reserve(buffer, bytes.max(size_of::<u32>()))?;
        self.zero(buffer, 0, 1)?;
        self.wait()?;
        self.events.clear();
        Ok(())
    }

    /// Makes the buffer at least `bytes` long. What the buffer held is lost if it has to grow.
    pub(crate) fn reserve(&self, buffer: &mut Buffer, bytes: usize) -> Result<(), Failure> {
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
    pub(crate) fn upload(&mut self, to: &mut Buffer, values: &[impl Pod]) -> Result<(), Failure> {
        let bytes: &[u8] = bytemuck::cast_slice(values);
        self.reserve(to, bytes.len().next_power_of_two())?;
        // SAFETY: it blocks until `bytes` have been read.
        let event =
            unsafe { self.queue.enqueue_write_buffer(to.memory()?, CL_BLOCKING, 0, bytes, &[]) }?;
        self.events.push(own(event));
        Ok(())
    }

    /// The first `len` values. Call it after [`finish`](Self::finish).
    pub(crate) fn download<T: Pod>(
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
    pub(crate) fn zero(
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
            self.events.push(own(event));
        }
        Ok(())
    }

    /// It adds the last two arguments of every kernel: the outcomes, and the launch's own place there,
    /// which it returns.
    pub(crate) fn launch(
        &mut self,
        kernel: Kernel,
        groups: usize,
        arguments: &[Argument<'_>],
    ) -> Result<usize, Failure> {
        let place = self.launches.len();
        assert!(place < MOST_LAUNCHES, "a kernel would write past the outcomes");
        if place == 0 {
            self.first_launch = Instant::now();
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
        let (group, items) = (self.program.variant.group, groups * self.program.variant.group);
        self.usage.launches += 1;
        static TURN: Mutex<()> = Mutex::new(());
        let turn = self.program.takes_turns.then(|| TURN.lock());
        // SAFETY: both sizes have the one dimension that is named, and the contract covers the kernel.
        let event = unsafe {
            self.queue.enqueue_nd_range_kernel(kernel.get(), 1, ptr::null(), &items, &group, &[])
        }?;
        let event = own(event);
        turn.map_or(Ok(()), |_turn| event.wait())?;
        self.pulse.beat();
        self.launch_events.push(self.events.len());
        self.events.push(event);
        Ok(place)
    }

    /// Waits for the flight, and checks that all of it has run.
    pub(crate) fn finish(&mut self, stop: &CancelToken) -> Result<Landing, Failure> {
        self.wait()?;
        let (wall, events) = (self.first_launch.elapsed().as_secs_f64(), take(&mut self.events));
        let reported = take(&mut self.launch_events).into_iter().map(|at| seconds(&events[at]));
        let times = self.stopwatch.time(reported.collect(), wall);
        let (launches, mut buffer) = (take(&mut self.launches), take(&mut self.outcomes));
        let outcomes = self.download(&mut buffer, 1 + launches.len());
        self.outcomes = buffer;
        let outcomes = outcomes?.split_off(1);
        outcomes::verify(&outcomes, &launches)?;
        for (place, &(kernel, _)) in launches.iter().enumerate() {
            self.usage.seconds[kernel as usize] += times.of(place..place + 1).unwrap_or(0.0);
        }
        if self.heeds_stop {
            stop.check()?;
        }
        Ok(Landing { outcomes, times })
    }

    /// Sleeps until every command has ended. The driver's own wait would keep a core busy on NVIDIA.
    fn wait(&mut self) -> Result<(), Failure> {
        self.queue.flush()?;
        let (mut slept, cpu_start) = (Duration::ZERO, ThreadTime::try_now());
        // In order, since what follows a failed command may never start.
        for event in &self.events {
            while !has_ended(event)? {
                self.pulse.check()?;
                let nap = (slept / NAP_SHARE).clamp(NAPS.0, NAPS.1);
                std::thread::sleep(nap);
                slept += nap;
            }
            self.pulse.beat();
        }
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

/// By the driver's clock, if that gives any.
fn seconds(event: &event::Event) -> Option<f64> {
    let (start, end) = (event.profiling_command_start().ok()?, event.profiling_command_end().ok()?);
    Some(end.checked_sub(start)? as f64 / 1e9)
}
