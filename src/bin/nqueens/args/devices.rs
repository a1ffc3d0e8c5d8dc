//! The options that choose devices.

use clap::{ArgGroup, Args};
use nqueens::Devices;

use super::options::bytes;

#[derive(Args)]
#[command(next_help_heading = "GPUs", group = ArgGroup::new("device"))]
pub struct DeviceArgs {
    /// Use the strongest GPU that is free; in a count, -j sets the CPU threads that check it
    #[arg(long, group = "device")]
    gpu: bool,
    /// Use these devices, such as 0,2, or all GPUs; --list-devices gives the numbers
    #[arg(long, value_name = "LIST|all", value_parser = devices, group = "device")]
    devices: Option<Devices>,
    /// The most to take of each device, such as 6G [default: four fifths]
    #[arg(long, value_name = "SIZE", value_parser = bytes, requires = "device")]
    device_memory: Option<u64>,
}

fn devices(text: &str) -> Result<Devices, &'static str> {
    if text.trim().eq_ignore_ascii_case("all") {
        return Ok(Devices::all_gpus());
    }
    let numbers = text.split(',').map(|number| number.trim().parse());
    let numbers = numbers.collect::<Result<Vec<usize>, _>>();
    numbers
        .map(Devices::numbered)
        .map_err(|_| "give all, or numbers from --list-devices, such as 0,2")
}

impl DeviceArgs {
    pub fn get(&self) -> Option<Devices> {
        let devices = self.devices.clone().or_else(|| self.gpu.then(Devices::strongest_gpu))?;
        Some(self.device_memory.into_iter().fold(devices, Devices::memory))
    }
}
