//! Reading and writing every file format.

mod cue_export;
mod curve_export;
mod layers;
mod papagayo;
mod rhubarb;
mod samples;
mod speech_services;
mod support;
mod textgrid;
mod unity_presets;
mod viseme_tracks;
