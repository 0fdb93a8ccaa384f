//! Each channel's place in a frame, and which of them are driven.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::preset::patterns::Patterns;
use super::preset::profile::Region;
use crate::channel::{Channel, ChannelKind};

/// What characters with one preset share, until one of them names a channel of its own.
#[derive(Clone, Debug)]
struct Table {
    channels: Vec<Channel>,
    regions: Vec<Region>,
    runs: Vec<Run>,
    own_indices: HashMap<Channel, usize>,
    patterns: Patterns,
}

impl Table {
    fn push(&mut self, channel: Channel, region: Region) -> usize {
        let index = self.channels.len();
        let are_angles = channel.kind() == ChannelKind::Angle;
        match self.runs.last_mut() {
            Some(run) if run.region == region && run.are_angles == are_angles => run.indices.end += 1,
            _ => self.runs.push(Run { indices: index..index + 1, region, are_angles }),
        }
        self.channels.push(channel);
        self.regions.push(region);
        index
    }
}

/// Neighbouring channels that are mixed by one rule, and so can be mixed together.
#[derive(Clone, Debug)]
pub(super) struct Run {
    pub indices: Range<usize>,
    pub region: Region,
    pub are_angles: bool,
}

/// The built-in channels, then any others in the order in which they were first named.
#[derive(Clone, Debug)]
pub(super) struct Channels {
    table: Arc<Table>,
    is_driven: Vec<bool>,
    driven_count: usize,
}

impl Channels {
    pub fn new(patterns: &Patterns) -> Self {
        let mut table = Table {
            channels: Vec::new(),
            regions: Vec::new(),
            runs: Vec::new(),
            own_indices: HashMap::new(),
            patterns: patterns.clone(),
        };
        let classify = patterns.classifier();
        for channel in Channel::built_in() {
            let (region, _) = classify(&channel.to_string());
            table.push(channel, region);
        }
        Self::sharing(table.into())
    }

    /// The same channels in the same places, with none driven.
    pub fn undriven(&self) -> Self {
        Self::sharing(Arc::clone(&self.table))
    }

    fn sharing(table: Arc<Table>) -> Self {
        let count = table.channels.len();
        Self { table, is_driven: vec![false; count], driven_count: 0 }
    }

    pub fn all(&self) -> &[Channel] {
        &self.table.channels
    }

    pub fn index_of(&self, channel: &Channel) -> Option<usize> {
        channel.built_in_index().or_else(|| self.table.own_indices.get(channel).copied())
    }

    pub fn region(&self, index: usize) -> Region {
        self.table.regions[index]
    }

    /// They cover every channel.
    pub fn runs(&self) -> &[Run] {
        &self.table.runs
    }

    pub fn is_driven(&self, index: usize) -> bool {
        self.is_driven[index]
    }

    /// The indices of those that are driven.
    pub fn driven(&self) -> impl Iterator<Item = usize> {
        (0..self.is_driven.len()).filter(|&index| self.is_driven[index])
    }

    pub fn driven_count(&self) -> usize {
        self.driven_count
    }

    /// Gives the channel's index. Only a channel that is new allocates.
    pub fn drive(&mut self, channel: &Channel) -> usize {
        let index = self.index_of(channel).unwrap_or_else(|| self.add(channel));
        self.drive_index(index);
        index
    }

    pub fn drive_index(&mut self, index: usize) {
        if !self.is_driven[index] {
            self.is_driven[index] = true;
            self.driven_count += 1;
        }
    }

    fn add(&mut self, channel: &Channel) -> usize {
        let table = Arc::make_mut(&mut self.table);
        let (region, _) = table.patterns.classifier()(&channel.to_string());
        let index = table.push(channel.clone(), region);
        table.own_indices.insert(channel.clone(), index);
        self.is_driven.push(false);
        index
    }
}
