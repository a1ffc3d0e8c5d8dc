//! The calls to OpenCL's driver. Any of them may hang, so they are all made on the threads of `guard`.
//!
//! The contract with the rest of `device`, which alone can reach this folder: a launch has the
//! arguments that its kernel declares, and its tables point only within its buffers. Oclgrind checks
//! both in CI. The driver checks the bounds of every transfer, and all transfers block, so it keeps
//! no pointer into the host's memory.

#![allow(unsafe_code, reason = "OpenCL is a C interface")]

mod owned;
mod program;
mod queue;

pub(super) use self::program::{Compiler, Program};
pub(super) use self::queue::{Argument, Buffer, Landing, MOST_LAUNCHES, Queue, Usage, value};
