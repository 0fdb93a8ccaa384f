//! The two programs, run as users run them.

mod animation;
mod batch;
mod convert;
mod drop_in;
mod support;
