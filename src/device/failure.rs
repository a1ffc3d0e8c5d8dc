//! What can go wrong with a device, and what to tell the user.

use opencl3::error_codes::{
    CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, ClError,
};

use crate::engine::{DeviceName, Halt};
use crate::error::Error;
use crate::search::Stopped;

/// Enough of a compiler's log to find the fault by.
const LONGEST_LOG: usize = 600;

#[derive(Debug)]
pub(super) enum Failure {
    Stopped,
    Driver(ClError),
    /// A launch has not ended in minutes.
    Hung,
    /// With the compiler's log.
    Build(String),
    /// The bytes that would do, and those that there are, in all or for one buffer.
    TooSmall {
        needed: u64,
        available: u64,
        is_one_buffer: bool,
    },
    /// A launch did not run all its groups, though the driver reported no error.
    CutShort,
    /// A launch's outcome is one that no kernel writes.
    Noise,
    /// A subtotal of the self-test is wrong.
    SelfTest,
    /// A cell or a partial sum has outgrown its width.
    Overflow,
}

impl From<ClError> for Failure {
    fn from(error: ClError) -> Self {
        Self::Driver(error)
    }
}

impl From<Stopped> for Failure {
    fn from(Stopped: Stopped) -> Self {
        Self::Stopped
    }
}

impl Failure {
    pub(super) fn halt(self, device: &DeviceName) -> Halt {
        if matches!(self, Self::Stopped) { Halt::Stopped } else { self.error(device).into() }
    }

    pub(super) fn error(self, device: &DeviceName) -> Error {
        const CHECK: &str =
            "check the card and its driver, and that no other program fills its memory";
        let cause = match self {
            Self::Stopped => return Error::Cancelled,
            Self::Driver(
                error @ ClError(
                    CL_MEM_OBJECT_ALLOCATION_FAILURE
                    | CL_OUT_OF_HOST_MEMORY
                    | CL_INVALID_BUFFER_SIZE,
                ),
            ) => {
                format!(
                    "ran out of memory ({error}); end other programs on it, or set a lower limit on device memory"
                )
            }
            Self::Driver(error) => format!("was lost ({error}); {CHECK}"),
            Self::Hung => format!("was lost (it no longer answers); {CHECK}"),
            Self::Build(log) => {
                let words = Vec::from_iter(log.split_whitespace()).join(" ");
                let log: String = words.chars().take(LONGEST_LOG).collect();
                format!(
                    "cannot build the kernels, which need OpenCL 1.2; update its driver, or choose another device. The driver says: {log}"
                )
            }
            Self::TooSmall { needed, available, is_one_buffer } => format!(
                "needs {} MB {} for this board, but may take {} MB; allow more, or choose another device",
                needed.div_ceil(1_000_000),
                if is_one_buffer { "in one buffer" } else { "of device memory" },
                available / 1_000_000,
            ),
            Self::CutShort => format!("was lost (a launch was cut short); {CHECK}"),
            Self::Noise => return Error::DeviceNoise { device: device.to_string() },
            // The CPU counts a piece that overflows, so this one is from the self-test, where nothing is large.
            Self::SelfTest | Self::Overflow => {
                return Error::SelfTest { device: device.to_string() };
            }
        };
        Error::Device { device: device.to_string(), cause }
    }
}
