//! `nqueens --list-devices`

use nqueens::{Device, Error};

use crate::exit::Exit;
use crate::terminal::{self, Format, Output, human};

pub fn list(format: Format) -> anyhow::Result<Exit> {
    let devices = match nqueens::devices() {
        Err(what_to_install @ Error::NoDevice { .. }) => {
            terminal::tell(what_to_install);
            Vec::new()
        }
        devices => devices?,
    };
    let cells = |Device { number, name, kind, memory_bytes, driver, address, .. }: &Device| {
        [
            number.to_string(),
            name.clone(),
            (*kind).to_owned(),
            human::bytes(*memory_bytes),
            driver.clone(),
            address.clone().unwrap_or_default(),
        ]
    };
    let mut output = Output::new(format);
    for (line, device) in
        human::table(&Vec::from_iter(devices.iter().map(cells))).iter().zip(&devices)
    {
        output.write(line, device)?;
    }
    Ok(Exit::Done)
}
