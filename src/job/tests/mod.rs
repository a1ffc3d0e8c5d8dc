//! Whole jobs on simulated devices. Those look their subtotals up, and so outrun the CPU as a GPU would.

mod cards;
mod model;
mod rules;
