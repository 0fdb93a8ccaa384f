//! Adding lines to the project, or putting them in the place of its only one.

use crate::jobs::script::Script;
use crate::progress::Progress;
use crate::project::{AudioRef, CharacterId, Edit, Line, MAX_LINES};
use crate::studio::{Level, Studio, TaskKind};

impl Studio {
    pub(super) fn import_lines(&mut self, script: Script, keeps_current: bool) {
        let count = script.line_count();
        if self.document().lines().count() + count > MAX_LINES + usize::from(!self.holds_work()) {
            return self.refuse_lines(count);
        }
        let title =
            if count == 1 { "Importing 1 recording".into() } else { format!("Importing {count} recordings") };
        let before = self.document().clone();
        let work = move |progress: &Progress| Ok((script.make_lines(progress), progress.check().is_err()));
        self.tasks.spawn(
            TaskKind::ImportLines,
            title,
            work,
            move |studio, ((lines, warnings), was_cancelled)| {
                studio.notices.warn_all(warnings);
                if was_cancelled {
                    let text = format!(
                        "The import was stopped, and keeps the {} of {count} lines that were done",
                        lines.len()
                    );
                    studio.notices.add(Level::Warning, text);
                } else if lines.len() < count {
                    let left_out = count - lines.len();
                    studio
                        .notices
                        .add(Level::Warning, format_args!("Recordings left out: {left_out} of {count}"));
                }
                let character = before.line().character;
                let shown = studio.line().id.clone();
                // What the user has turned to meanwhile stays, and stays in view.
                if studio.document().lines() == before.lines() && shown == before.line().id {
                    studio.take_lines(lines, character, keeps_current);
                    if studio.document().lines().count() > 1 {
                        studio.show_line_editor();
                    }
                } else {
                    studio.append_lines(lines, character);
                    studio.project.select_line(&shown);
                }
            },
        );
    }

    pub(in crate::studio) fn holds_work(&self) -> bool {
        self.project.path().is_some() || self.project.needs_a_project_file()
    }

    /// They take the place only of a line that holds no work, and no recording that they lack.
    pub(super) fn take_lines(&mut self, mut lines: Vec<Line>, character: CharacterId, keeps_current: bool) {
        if lines.is_empty() {
            return;
        }
        self.editor.deselect();
        self.leave_monitor();
        let is_demo = self.line().audio == Some(AudioRef::Demo);
        let is_opened_again = |path| lines.iter().any(|line| line.recording_path() == Some(path));
        let has_other_recording = self.line().recording_path().is_some_and(|path| !is_opened_again(path));
        if self.holds_work() || has_other_recording || (keeps_current && !is_demo) {
            return self.append_lines(lines, character);
        }
        for line in &mut lines {
            line.character = character;
        }
        self.project.apply_once(Edit::ReplaceLines(lines));
    }

    fn append_lines(&mut self, lines: Vec<Line>, character: CharacterId) {
        if self.document().lines().count() + lines.len() > MAX_LINES {
            return self.refuse_lines(lines.len());
        }
        self.project
            .apply_once(Edit::AddLines(lines.into_iter().map(|line| Line { character, ..line }).collect()));
    }

    fn refuse_lines(&mut self, count: usize) {
        self.notices
            .add(Level::Error, format_args!("A project holds 50,000 lines, so {count} more do not fit"));
    }
}
