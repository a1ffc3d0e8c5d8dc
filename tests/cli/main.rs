//! The command, run as a user runs it.

#![cfg_attr(not(target_os = "linux"), allow(unused, reason = "some tests need Linux"))]

mod audit;
mod bench;
mod check;
mod circles;
#[path = "../common/mod.rs"]
mod common;
mod count;
mod device_scores;
mod devices;
mod docs;
mod drivers;
mod explore;
mod faults;
mod faulty_cards;
mod first_tries;
mod fit;
mod folders;
mod friends;
mod layers;
mod merge;
mod mock;
mod nodes;
mod report;
mod resume;
mod spoilt;
mod support;
mod tools;
mod trust;
mod verify;
