//! The speech factor: 0 when idle, 1 when speaking, with straight ramps between.

use super::cursor::Cursor;
use super::preset::profile::Profile;
use super::steps::Step;

#[derive(Clone, Copy, Debug)]
struct Span {
    start_s: f64,
    end_s: f64,
    /// Above 0 when speech resumes before the last ramp down has finished.
    factor_at_start: f64,
}

#[derive(Clone, Debug)]
pub(super) struct SpeechFactor {
    spans: Vec<Span>,
    ramp_up_s: f64,
    ramp_down_s: f64,
    pause_s: f64,
    lead_s: f64,
}

impl SpeechFactor {
    /// Speech counts from `lead_s` before its first sound.
    pub fn new(profile: &Profile, lead_s: f64) -> Self {
        Self {
            spans: Vec::new(),
            ramp_up_s: profile.speech_ramp_up_s,
            ramp_down_s: profile.speech_ramp_down_s,
            // The spans are read that much ahead, which must not end them sooner.
            pause_s: profile.pause_s + lead_s,
            lead_s,
        }
    }

    /// Whether the same steps would give both the same spans and ramps.
    pub fn has_times_of(&self, other: &Self) -> bool {
        let times_s = |of: &Self| [of.ramp_up_s, of.ramp_down_s, of.pause_s, of.lead_s];
        times_s(self) == times_s(other)
    }

    /// Catches up with steps that differ from `first_changed` on.
    pub fn revise(&mut self, steps: &[Step], first_changed: usize) {
        // The step before has a new end.
        let resume = first_changed - 1;
        let resume_s = steps[resume].start_s;
        self.spans.truncate(self.spans.partition_point(|span| span.start_s < resume_s));
        if let Some(span) = self.spans.last_mut()
            && span.end_s > resume_s + self.pause_s
            && let Some([_, next]) = steps[..=resume].array_windows().rfind(|pair| is_heard(pair))
        {
            span.end_s = next.start_s + self.pause_s;
        }
        for [step, next] in steps[resume..].array_windows().filter(|pair| is_heard(pair)) {
            self.add(step.start_s, next.start_s + self.pause_s);
        }
    }

    fn add(&mut self, start_s: f64, end_s: f64) {
        match self.spans.last_mut() {
            Some(span) if start_s <= span.end_s => span.end_s = end_s,
            _ => {
                let factor_at_start = self.spans.last().map_or(0.0, |last| self.after(last, start_s));
                self.spans.push(Span { start_s, end_s, factor_at_start });
            }
        }
    }

    pub fn at(&self, time_s: f64, cursor: &mut Cursor) -> f32 {
        let time_s = time_s + self.lead_s;
        let started = &self.spans[..cursor.partition_point(&self.spans, |span| span.start_s <= time_s)];
        started.last().map_or(0.0, |span| self.after(span, time_s) as f32)
    }

    fn after(&self, span: &Span, time_s: f64) -> f64 {
        let risen =
            (span.factor_at_start + (time_s.min(span.end_s) - span.start_s) / self.ramp_up_s).min(1.0);
        (risen - (time_s - span.end_s).max(0.0) / self.ramp_down_s).max(0.0)
    }
}

fn is_heard([step, next]: &[Step; 2]) -> bool {
    !step.is_rest() && next.start_s > step.start_s
}
