//! The two programs, run as users run them.

mod acting;
mod animation;
mod batch;
mod convert;
mod fit;
mod guard;
mod import;
mod lines;
mod listen;
#[path = "../monitor/live_link.rs"]
mod live_link;
mod manual;
mod motion;
mod options;
mod pictures;
mod rhubarb;
mod shipping;
mod support;
mod takes;
mod timings;
