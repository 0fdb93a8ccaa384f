//! Sending the composed face to another program, over VMC or Live Link Face.

mod vmc;

use std::io;
use std::net::{SocketAddr, UdpSocket};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::feed::connect;
use crate::channel::{Arkit, Channel, Rotation};
use crate::engine::Evaluator;
use crate::engine::rig::viseme_weight;
use crate::track::Viseme;
pub use vmc::Humanoid;
use vmc::{Avatar, Expressions};

/// A paused face is sent again this often, because receivers drop a source that falls silent.
const KEEP_ALIVE: Duration = Duration::from_millis(50);
const LIVE_LINK_FPS: i32 = 60;
/// Some receivers expect an id of exactly this length.
const LIVE_LINK_DEVICE: &str = "4D4F5554-4850-4945-4345-000000000001";
pub(crate) const LIVE_LINK_SUBJECT: &str = "Mouthpiece";

/// The built-in channels, with which an evaluator's frame starts.
pub type Values = [f32; Channel::BUILT_IN_COUNT];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Protocol {
    #[default]
    LiveLinkFace,
    VmcVowels,
    VmcPerfectSync,
}

impl Protocol {
    pub const ALL: [Self; 3] = [Self::LiveLinkFace, Self::VmcVowels, Self::VmcPerfectSync];

    /// Its name, and whom it suits.
    pub fn describe(self) -> (&'static str, &'static str) {
        match self {
            Self::LiveLinkFace => (
                "Live Link Face",
                "The 52 ARKit channels and the turns of the head and eyes, for Unreal and Blender",
            ),
            Self::VmcVowels => {
                ("VMC, VRM vowels", "A, I, U, E, O, blinks, gaze and the head, for any VRM avatar")
            }
            Self::VmcPerfectSync => (
                "VMC, Perfect Sync",
                "The 52 ARKit channels and the head, for avatars with those expressions",
            ),
        }
    }

    pub(crate) fn usual_port(self) -> u16 {
        if self == Self::LiveLinkFace { 11_111 } else { 39_539 }
    }

    /// The first datagram of a stream, for an avatar that is not known.
    pub fn packet(self, values: &Values, time_s: f64) -> Vec<u8> {
        self.packet_for(&mut Avatar::default(), values, time_s)
    }

    fn packet_for(self, avatar: &mut Avatar, values: &Values, time_s: f64) -> Vec<u8> {
        match self {
            Self::LiveLinkFace => {
                let frames = time_s * f64::from(LIVE_LINK_FPS);
                let values = std::array::from_fn(|index| match index.checked_sub(Arkit::COUNT) {
                    None => values[index].min(1.0),
                    Some(turn) => values[Rotation::ALL[turn].index()].to_radians(),
                });
                live_link_packet(
                    LIVE_LINK_DEVICE,
                    LIVE_LINK_SUBJECT,
                    frames as i32,
                    frames.fract() as f32,
                    &values,
                )
            }
            Self::VmcPerfectSync => avatar.packet(Expressions::PerfectSync, values, time_s),
            Self::VmcVowels => avatar.packet(Expressions::Standard, values, time_s),
        }
    }
}

/// Version 6 of the iPhone app's datagram. The nine values after the channels turn the head and eyes, in radians.
pub fn live_link_packet(
    device: &str,
    subject: &str,
    frame: i32,
    sub_frame: f32,
    values: &[f32; 61],
) -> Vec<u8> {
    let mut packet = vec![6];
    for name in [device, subject] {
        packet.extend((name.len() as i32).to_be_bytes().into_iter().chain(name.bytes()));
    }
    packet.extend(
        [frame.to_be_bytes(), sub_frame.to_be_bytes(), LIVE_LINK_FPS.to_be_bytes(), 1i32.to_be_bytes()]
            .as_flattened(),
    );
    packet.push(values.len() as u8);
    packet.extend(values.iter().flat_map(|value| value.to_be_bytes()));
    packet
}

/// Call one of its `show` methods on every frame, even while the face is still.
pub struct Stream {
    socket: UdpSocket,
    protocol: Protocol,
    avatar: Avatar,
    humanoid: Option<Humanoid>,
    started: Instant,
    /// What was last sent, and when.
    last: Option<(Values, Instant)>,
}

impl Stream {
    pub fn start(protocol: Protocol, address: SocketAddr) -> io::Result<Self> {
        Ok(Self {
            socket: connect(address)?,
            protocol,
            avatar: Avatar::default(),
            humanoid: None,
            started: Instant::now(),
            last: None,
        })
    }

    /// VMC sends the bones of this model, which the receiver is taken to show too, or else those of a usual one.
    pub fn set_humanoid(&mut self, humanoid: Option<Humanoid>) {
        let identity = |humanoid: &Humanoid| Arc::as_ptr(&humanoid.binding);
        if humanoid.as_ref().map(identity) != self.humanoid.as_ref().map(identity) {
            self.avatar.set_humanoid(humanoid.clone());
            self.humanoid = humanoid;
        }
    }

    pub(crate) fn show_last_frame(&mut self, evaluator: &Evaluator) {
        let Some(mut face) = evaluator.frame().values.first_chunk().copied() else { return };
        let binding = self.humanoid.as_ref().map(|humanoid| &*humanoid.binding);
        for viseme in Viseme::ALL {
            face[Arkit::COUNT + viseme as usize] = viseme_weight(evaluator, viseme, binding);
        }
        self.show(&face, Instant::now());
    }

    pub fn show(&mut self, face: &Values, now: Instant) {
        if self.last.as_ref().is_some_and(|(sent, sent_at)| sent == face && now - *sent_at < KEEP_ALIVE) {
            return;
        }
        self.last = Some((*face, now));
        let packet = self.protocol.packet_for(&mut self.avatar, face, (now - self.started).as_secs_f64());
        // The receiver may not be running yet, which is no reason to stop.
        self.socket.send(&packet).ok();
    }
}
