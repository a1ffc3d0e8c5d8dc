//! What can go wrong with a device, and what to tell the user.

use opencl3::error_codes::{
    CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY,
    CL_OUT_OF_RESOURCES, ClError,
};

use crate::engine::{DeviceName, Halt};
use crate::error::Error;
use crate::search::Stopped;

/// Enough of a compiler's log to find the fault by.
const LONGEST_LOG: usize = 600;
const LACK_OF_MEMORY: [i32; 3] =
    [CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY, CL_INVALID_BUFFER_SIZE];

#[derive(Debug)]
pub(super) enum Failure {
    Stopped,
    Driver(ClError),
    /// It is none of the device's.
    Host(Box<Error>),
    /// The driver gives no context.
    Busy(ClError),
    /// The driver has long shown no sign of life.
    Hung,
    SmallGroups,
    LocalMemory {
        needed: u64,
        available: u64,
    },
    /// With the compiler's log.
    Build(String),
    /// The bytes that would do, and those that there are, with the words for what they are of.
    TooSmall {
        needed: u64,
        available: u64,
        what: &'static str,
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

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Host(Box::new(error))
    }
}

impl Failure {
    /// Some drivers also use their vaguest code for it.
    pub(super) fn may_be_lack_of_memory(&self) -> bool {
        matches!(self, Self::Driver(ClError(code)) if *code == CL_OUT_OF_RESOURCES || LACK_OF_MEMORY.contains(code))
    }

    pub(super) fn is_wrong_result(&self) -> bool {
        matches!(self, Self::Noise | Self::SelfTest | Self::Overflow)
    }

    pub(super) fn halt(self, device: &DeviceName) -> Halt {
        if matches!(self, Self::Stopped) { Halt::Stopped } else { self.error(device).into() }
    }

    pub(super) fn error(self, device: &DeviceName) -> Error {
        const CHECK: &str =
            "check the card and its driver, and that no other program fills its memory";
        let cause = match self {
            Self::Stopped => return Error::Cancelled,
            Self::Host(error) => return *error,
            Self::Busy(error) => {
                format!("cannot be opened ({error}); another program may hold it for itself")
            }
            Self::SmallGroups => {
                "cannot run the kernels, as its groups have too few work-items".to_owned()
            }
            Self::LocalMemory { needed, available } => format!(
                "has {available} bytes of local memory, and the kernels need {needed}; choose another device"
            ),
            Self::Driver(error) if LACK_OF_MEMORY.contains(&error.0) => {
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
            Self::TooSmall { needed, available, what } => format!(
                "needs {} MB {what} for this board, but may take {} MB; allow more, or choose another device",
                needed.div_ceil(1_000_000),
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
