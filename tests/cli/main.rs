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
mod manual;
mod motion;
mod options;
mod pictures;
mod rhubarb;
mod shipping;
mod support;
mod takes;
mod timings;
