//! What tells one card from another of the same model.

use opencl3::device::{
    CL_DEVICE_PCI_BUS_INFO_KHR, CL_DEVICE_TOPOLOGY_AMD, Device, get_device_data,
};

use super::vendor;

/// The drivers of AMD and Intel make a UUID from the model and the slot, so cards in like hosts share one.
const VENDORS_WITH_SHARED_UUIDS: [u32; 2] = [vendor::AMD, vendor::INTEL];

/// The device's UUID or its PCI address, where the driver gives one.
pub(super) fn of(device: &Device, vendor: u32) -> Option<String> {
    if VENDORS_WITH_SHARED_UUIDS.contains(&vendor) {
        pci_address(device).or_else(|| uuid(device))
    } else {
        uuid(device).or_else(|| pci_address(device))
    }
}

fn uuid(device: &Device) -> Option<String> {
    let digits = format!(
        "{:032x}",
        u128::from_be_bytes(device.uuid_khr().ok().filter(|it| *it != [0; 16])?)
    );
    Some([0..8, 8..12, 12..16, 16..20, 20..32].map(|group| &digits[group]).join("-"))
}

/// As `lspci -D` writes it. The crate's own readers panic on an answer of another length.
pub(super) fn pci_address(device: &Device) -> Option<String> {
    let standard = || {
        bytemuck::try_pod_read_unaligned(
            &get_device_data(device.id(), CL_DEVICE_PCI_BUS_INFO_KHR).ok()?,
        )
        .ok()
    };
    let of_amd = || match get_device_data(device.id(), CL_DEVICE_TOPOLOGY_AMD).ok()?[..] {
        [.., bus, slot, function] => Some([0, bus, slot, function].map(u32::from)),
        _ => None,
    };
    let of_nvidia = || {
        let (bus, slot) = (device.pci_bus_id_nv().ok()?, device.pci_slot_id_nv().ok()?);
        Some([0, bus, slot >> 3, slot & 7])
    };
    let [domain, bus, slot, function]: [u32; 4] = standard().or_else(of_amd).or_else(of_nvidia)?;
    Some(format!("{domain:04x}:{bus:02x}:{slot:02x}.{function:x}"))
}
