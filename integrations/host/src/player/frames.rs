//! What happens in each frame.

use mouthpiece_runtime::channel::Channel;

use super::{CUT_OFF_S, LET_GO_S, Player, Stage};
use crate::posed::ShapeWeight;
use crate::progress::Change;
use crate::{Error, check_range};

impl Player {
    /// `now_s` is the host's steady clock. `position_s` is how much of the turn's sound its audio engine
    /// says it has played; that is smoothed, and the latency is taken off. Between turns it is not used.
    pub fn update(&mut self, now_s: f64, position_s: f64) -> Result<(), Error> {
        self.advance(now_s, position_s, false)
    }

    /// As [`Self::update`], for a host that knows exactly what is audible. It may be negative before the start.
    pub fn update_exact(&mut self, now_s: f64, audible_s: f64) -> Result<(), Error> {
        self.advance(now_s, audible_s, true)
    }

    fn advance(&mut self, now_s: f64, position_s: f64, is_exact: bool) -> Result<(), Error> {
        check_range("the time in seconds", now_s, -1e11..=1e11)?;
        check_range("the position in seconds", position_s, -1e9..=1e9)?;
        self.follow_playback(now_s, position_s);
        self.linger(now_s);
        match &mut self.stage {
            Stage::Speaking(turn) => {
                let track = &turn.line.track;
                let mut samples = track.sample_at(position_s);
                let mut clock_ms = [0.0; 2];
                if let Some(live) = &mut turn.live {
                    live.update(&mut self.lip_sync, now_s);
                    samples = track.sample_at(self.lip_sync.position_s().unwrap_or(0.0));
                } else if is_exact {
                    self.lip_sync.update_at(now_s, position_s);
                } else {
                    self.lip_sync.update(now_s, samples);
                    clock_ms = [self.lip_sync.lead_ms, self.lip_sync.output_latency_ms];
                }
                if let Some(monitor) = &mut self.monitor {
                    monitor.note_position(samples, clock_ms[0], clock_ms[1]);
                }
            }
            Stage::Unused | Stage::Ended => {
                self.lip_sync.update(now_s, 0);
            }
        }
        self.posed.follow(&self.lip_sync);
        if let Some(monitor) = &mut self.monitor {
            monitor.send_frame(now_s, self.lip_sync.evaluator().frame());
        }
        Ok(())
    }

    fn linger(&mut self, now_s: f64) {
        let elapsed_s = self.now_s.replace(now_s).map_or(0.0, |before_s| (now_s - before_s).max(0.0));
        match &mut self.lingers_s {
            Some(left_s) if *left_s > 0.0 => *left_s -= elapsed_s,
            Some(_) => self.drop_line(LET_GO_S),
            None => {}
        }
    }

    fn follow_playback(&mut self, now_s: f64, position_s: f64) {
        let Stage::Speaking(turn) = &mut self.stage else { return };
        if turn.is_paused {
            return;
        }
        let is_live = turn.live.is_some();
        let position_s = if is_live { turn.heard_s } else { position_s };
        match turn.progress.observe(now_s, position_s) {
            Change::None => {}
            Change::Stalled if turn.is_from_file => self.lip_sync.drop_line(CUT_OFF_S),
            Change::Stalled => self.lip_sync.interrupt(),
            Change::Resumed => self.lip_sync.play_line(&turn.line.track, turn.line.inputs.clone()),
            Change::JumpedBack => self.lip_sync.seek(turn.line.track.sample_at(position_s)),
        }
        #[cfg(feature = "listener")]
        if let Some(ear) = &mut turn.ear
            && !is_live
        {
            let events = ear.hear_ahead_of(position_s);
            // Only a track that is full refuses them. The mouth then rests, and the frame must go on.
            self.add_events(events, 0).ok();
        }
    }

    /// The shapes to set. The others are left to the game's own animation.
    pub fn shapes(&self) -> &[ShapeWeight] {
        &self.posed.shapes
    }

    /// The bones to pass through [`Self::turn_bone`] and [`Self::shift_bone`].
    pub fn bones(&self) -> &[u32] {
        &self.posed.bones
    }

    /// Takes a bone's local rotation as the scene has it now, as x, y, z, w, and gives the one to set. The
    /// face's turn goes on top of any body animation, and does not pile up where there is none.
    pub fn turn_bone(&mut self, bone: usize, rotation: [f32; 4]) -> Result<[f32; 4], Error> {
        if !rotation.iter().all(|part| part.is_finite()) {
            return Err(Error::invalid("the bone's rotation", "a number is not finite"));
        }
        self.posed.turn(bone, rotation).ok_or_else(|| no_such_bone(bone))
    }

    /// The same for its local position. That changes only on a model with no head or neck bone, which turns
    /// whole about its neck.
    pub fn shift_bone(&mut self, bone: usize, position: [f32; 3]) -> Result<[f32; 3], Error> {
        if !position.iter().all(|part| part.is_finite()) {
            return Err(Error::invalid("the bone's position", "a number is not finite"));
        }
        self.posed.shift(bone, position).ok_or_else(|| no_such_bone(bone))
    }

    /// A channel's value at the last update, such as `jawOpen`, or `headYaw` in degrees. An unknown one is 0.
    pub fn channel(&self, name: &str) -> f32 {
        let evaluator = self.lip_sync.evaluator();
        evaluator.index_of(&Channel::from_name(name)).map_or(0.0, |index| evaluator.frame().values[index])
    }

    /// The moment of the turn that the face showed at the last update.
    pub fn position_s(&self) -> Option<f64> {
        self.lip_sync.position_s()
    }

    /// Whether the face that was bound has anything that speech can move.
    pub fn can_talk(&self) -> bool {
        self.can_talk
    }
}

fn no_such_bone(bone: usize) -> Error {
    Error::Invalid(format!("the face has no bone {bone}"))
}
