//! Making, naming and removing the expressions of a character's preset.

use crate::channel::{Arkit, Channel, ChannelKind, Pose};
use crate::engine::{Expression, Inputs, Layer, LayerSource};
use crate::project::{CharacterEdit, Edit, Line, LineEdit};
use crate::studio::{Cause, Level, Studio};

/// A channel that a frame moves less than this is left out of an expression.
const LEAST_TAKEN: f32 = 0.02;

/// All but the first four act on the expression that is open.
pub enum ExpressionCommand {
    /// Opens one for editing, and shows it on the face until the playhead moves.
    Open(Expression),
    /// Shows the line on the face again.
    EndTrial,
    /// Adds an empty one, and opens it.
    New,
    /// The same with what the face does at the playhead, apart from speaking, blinking and looking around.
    NewFromFrame,
    Duplicate,
    /// Over the selected blocks, or from the playhead.
    UseAsCue,
    SetPose(Pose),
    /// Its cues follow, in all the character's lines.
    Rename(String),
    /// Its cues go too. A built-in one is only reset.
    Delete,
}

impl Studio {
    pub(super) fn apply_to_expressions(&mut self, command: ExpressionCommand) {
        match (command, self.open_expression()) {
            (ExpressionCommand::Open(expression), _) => self.show_expression(expression),
            (ExpressionCommand::EndTrial, _) => self.preview.end_trial(),
            (ExpressionCommand::New, _) => self.add_expression("expression", Pose::new()),
            (ExpressionCommand::NewFromFrame, _) => self.add_expression_of_frame(),
            (_, None) => {}
            (ExpressionCommand::Duplicate, Some(open)) => {
                self.add_expression(open.name(), self.preset().pose_of(open).unwrap_or_default())
            }
            (ExpressionCommand::UseAsCue, Some(open)) => {
                self.preview.end_trial();
                self.add_emotion(open, None);
            }
            (ExpressionCommand::SetPose(pose), Some(open)) => self.set_expression(open, pose),
            (ExpressionCommand::Rename(name), Some(open)) => self.rename_expression(open, &name),
            (ExpressionCommand::Delete, Some(open)) => self.delete_expression(open),
        }
    }

    /// The expression that is being edited, if the preset still has it.
    pub fn open_expression(&self) -> Option<Expression> {
        self.preset().expression(self.editor.expression?.name())
    }

    fn show_expression(&mut self, expression: Expression) {
        self.editor.expression = Some(expression);
        self.preview.try_expression(expression);
    }

    fn set_expression(&mut self, expression: Expression, mut pose: Pose) {
        for (channel, value) in &mut pose {
            *value = channel.kind().clamp(*value);
        }
        let mut expressions = self.preset().expressions.clone();
        expressions.insert(expression, pose);
        self.project.apply(self.character_edit(CharacterEdit::SetExpressions(expressions)));
        self.show_expression(expression);
    }

    /// It is named after `stem`, with the first number that is free.
    fn add_expression(&mut self, stem: &str, pose: Pose) {
        let numbered = |number: usize| {
            Expression::named(&format!("{stem} {number}"))
                .or(Expression::named(&format!("expression {number}")))
        };
        let mut free = (1..).flat_map(numbered).filter(|new| self.preset().expression(new.name()).is_none());
        if let Some(expression) = free.next() {
            self.set_expression(expression, pose);
        }
    }

    fn add_expression_of_frame(&mut self) {
        let pose = self.pose_of_frame();
        let cause = Cause::Request("take an expression from a frame");
        if pose.is_empty() {
            let text = "The face has no expression at the playhead: speech and glances are not taken";
            return self.notices.restate(cause, Level::Warning, vec![text.into()]);
        }
        self.notices.withdraw(&cause);
        self.add_expression("expression", pose);
    }

    /// Layers are taken before their weights, which apply again when the expression is played.
    fn pose_of_frame(&mut self) -> Pose {
        let evaluator = self.preview.evaluated_at(&self.project, self.playhead_s());
        let mut pose = Pose::new();
        for (index, channel) in evaluator.driven() {
            let why = evaluator.explain(index);
            let is_brow = matches!(channel, Channel::Arkit(arkit)
                if (Arkit::BrowDownLeft..=Arkit::BrowOuterUpRight).contains(arkit));
            let acted = if is_brow { why.layers[Layer::Acting] } else { 0.0 };
            let by_keys = why.keyed - why.mix.value;
            let sum = why.layers[Layer::Emotion] + why.layers[Layer::Custom] + acted + by_keys;
            let value = channel.kind().clamp(sum);
            if value.abs() >= LEAST_TAKEN && channel.kind() != ChannelKind::Angle {
                pose.insert(channel.clone(), (value * 100.0).round() / 100.0);
            }
        }
        pose
    }

    fn rename_expression(&mut self, old: Expression, name: &str) {
        // Leaving the field sends its name too, which must not take back the error about another.
        if name == old.name() {
            return;
        }
        let named = match Expression::named(name) {
            Ok(new) if self.preset().expression(new.name()).is_some_and(|taken| taken != old) => {
                Err(format!("“{old}” keeps its name: there is already an expression called “{new}”"))
            }
            named => named.map_err(|error| format!("“{old}” keeps its name: {error}")),
        };
        let Some(new) = self.notices.report_on("rename an expression", named) else { return };
        if new == old {
            return;
        }
        let mut expressions = self.preset().expressions.clone();
        let Some(pose) = expressions.remove(&old) else { return };
        expressions.insert(new, pose);
        let mut edits = self.edits_of_users(old, |inputs| inputs.rename_expression(old, new));
        edits.push(self.character_edit(CharacterEdit::SetExpressions(expressions)));
        self.project.apply_once(Edit::Several("renaming of an expression", edits));
        self.show_expression(new);
    }

    fn delete_expression(&mut self, expression: Expression) {
        let mut expressions = self.preset().expressions.clone();
        expressions.remove(&expression);
        let mut edits = Vec::new();
        if matches!(expression, Expression::Own(_)) {
            edits = self.edits_of_users(expression, |inputs| drop_expression(inputs, expression));
            self.editor.deselect();
            self.preview.end_trial();
        }
        if !edits.is_empty() {
            let lines = if edits.len() == 1 { "1 line".into() } else { format!("{} lines", edits.len()) };
            self.notices.add(
                Level::Done,
                format_args!("“{expression}” was taken out of {lines}; Undo brings it back"),
            );
        }
        edits.push(self.character_edit(CharacterEdit::SetExpressions(expressions)));
        self.project.apply_once(Edit::Several("removal of an expression", edits));
    }

    /// An edit for each of the character's lines that uses an expression.
    fn edits_of_users(&self, expression: Expression, change: impl Fn(&mut Inputs)) -> Vec<Edit> {
        let mut edits = Vec::new();
        for line in self.document().lines_of(self.character().id) {
            let Inputs { emotion, custom, cues, .. } = &line.inputs;
            if [emotion, custom].iter().any(|layer| is_source(&layer.source, expression))
                || cues.emotions.iter().any(|cue| cue.expression.is_named(expression.name()))
            {
                let mut changed = Line::clone(line);
                change(&mut changed.inputs);
                edits.push(Edit::Line(line.id.clone(), LineEdit::Replace("expression", changed.into())));
            }
        }
        edits
    }
}

fn is_source(source: &LayerSource, expression: Expression) -> bool {
    matches!(source, LayerSource::Expression(held) if held.is_named(expression.name()))
}

fn drop_expression(inputs: &mut Inputs, expression: Expression) {
    inputs.cues.emotions.retain(|cue| !cue.expression.is_named(expression.name()));
    for layer in [&mut inputs.emotion, &mut inputs.custom] {
        if is_source(&layer.source, expression) {
            layer.source = LayerSource::Off;
        }
    }
}
