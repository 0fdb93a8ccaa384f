//! Reading and writing every file format.

mod aligners;
mod alphabets;
mod cue_export;
mod curve_export;
mod kits;
mod layers;
mod line_file;
mod options;
mod papagayo;
mod rhubarb;
mod samples;
mod script;
mod speech_services;
mod support;
mod tables;
mod textgrid;
mod transcripts;
mod unity_presets;
mod viseme_tracks;
mod workbooks;
