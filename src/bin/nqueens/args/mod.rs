//! The arguments that several commands share.

mod board;
mod devices;
mod files;
mod options;
mod placements;
mod sizes;

pub use self::board::{BoardArgs, input_name};
pub use self::devices::DeviceArgs;
pub use self::files::checkpoint_files;
pub use self::options::{KernelArgs, Label, Threads, bytes, duration, thread_count};
pub use self::placements::{Demands, NotationArg, PlacementArgs};
pub use self::sizes::{Sizes, size_up_to, thread_range};
