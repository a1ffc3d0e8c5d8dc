//! Building the kernels for one device.

use std::sync::Arc;

use opencl3::context::Context;
use opencl3::device::{CL_DEVICE_TYPE_CPU, Device};
use opencl3::error_codes::ClError;
use opencl3::kernel::Kernel;
use opencl3::program;

use super::owned::{Owned, own};
use crate::device::failure::Failure;
use crate::device::kernels::{self, FEWEST_STEPS, Variant};
use crate::device::tuning::Tuning;

/// The kernels, built in one way. They serve every board.
pub(crate) struct Program {
    program: Owned<program::Program>,
    pub(super) context: Arc<Owned<Context>>,
    pub(crate) variant: Variant,
    pub(super) compute_units: usize,
    /// PoCL 3 aborts if two queues run one kernel at once, on grids of different sizes.
    pub(super) takes_turns: bool,
}

impl Program {
    pub(super) fn kernels(&self) -> Result<Vec<Owned<Kernel>>, ClError> {
        kernels::NAMES.iter().map(|name| Kernel::create(&self.program, name).map(own)).collect()
    }
}

/// A device's one context, as a card in exclusive mode allows no second, and all that was built in it.
pub(crate) struct Compiler {
    programs: Vec<Arc<Program>>,
    context: Arc<Owned<Context>>,
    device: Device,
}

impl Compiler {
    pub(crate) fn new(device: Device) -> Result<Self, Failure> {
        let context = Context::from_device(&device).map_err(Failure::Busy)?;
        Ok(Self { programs: Vec::new(), context: Arc::new(own(context)), device })
    }

    /// With the first of the tuning's sizes of group that the device and all the kernels allow.
    pub(crate) fn program(&mut self, tuning: &Tuning) -> Result<Arc<Program>, Failure> {
        let (id, most_items) = (self.device.id(), self.device.max_work_group_size()?);
        let local = self.device.local_mem_size()?;
        let lack_of_local = |needed: u64| Failure::LocalMemory { needed, available: local };
        let mut refusal = Failure::SmallGroups;
        for group in tuning.group_sizes(self.device.vendor_id()?).filter(|&it| it <= most_items) {
            let variant = Variant::within(local, group, tuning.is_rolled)
                .ok_or_else(|| lack_of_local(kernels::local_bytes(FEWEST_STEPS)))?;
            let program = self.build(variant)?;
            let kernels = program.kernels()?;
            // A driver may add to what the source asks for.
            let needed = kernels.iter().flat_map(|it| it.get_local_mem_size(id)).max().unwrap_or(0);
            if needed > local {
                refusal = lack_of_local(needed);
            } else if kernels
                .iter()
                .all(|it| it.get_work_group_size(id).is_ok_and(|it| it >= group))
            {
                return Ok(program);
            }
        }
        Err(refusal)
    }

    fn build(&mut self, variant: Variant) -> Result<Arc<Program>, Failure> {
        if let Some(program) = self.programs.iter().find(|it| it.variant == variant) {
            return Ok(Arc::clone(program));
        }
        let device = self.device;
        let mut program =
            own(program::Program::create_from_source(&self.context, kernels::SOURCE)?);
        // Without `-w`, some drivers print their warnings to the user.
        if let Err(error) = program.0.build(&[device.id()], &format!("{} -w", variant.options())) {
            let log = program.get_build_log(device.id()).unwrap_or_default();
            return Err(Failure::Build(format!("{error} {log}")));
        }
        let program = Arc::new(Program {
            program,
            context: Arc::clone(&self.context),
            variant,
            compute_units: device.max_compute_units()?.max(1) as usize,
            takes_turns: device.dev_type()? & CL_DEVICE_TYPE_CPU != 0
                && device.version()?.contains("PoCL"),
        });
        self.programs.push(Arc::clone(&program));
        Ok(program)
    }
}
