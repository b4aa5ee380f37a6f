//! What is written on a scene from afar, in letters that keep their size on the screen.

use super::line::shorten;
use super::scene::{Action, Frame, Node, Scene};
use super::sketch::Label;
use crate::layout::{Point, Rect};

/// The width of a letter and the height of a line, in screen pixels.
const LETTER: f64 = 6.0;
const LINE: f64 = 11.5;
/// The room around the words, across and down.
const MARGIN: (f64, f64) = (5.0, 2.0);
/// A name is not shortened to less than this.
const LEAST_COLUMNS: usize = 7;
/// The most lines that a block's sign has.
const BLOCK_LINES: usize = 2;

/// As many of these names as fit so many lines, with commas between them.
pub(super) fn wrapped(names: &[String], columns: usize, most_lines: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for name in names {
        let name = shorten(name, columns);
        let is_full = lines.len() == most_lines;
        match lines.last_mut() {
            Some(line) if line.chars().count() + 2 + name.chars().count() <= columns => {
                line.push_str(", ");
                line.push_str(&name);
            }
            _ if is_full => break,
            _ => lines.push(name.into_owned()),
        }
    }
    lines
}

/// A title in at most so many characters: without what matters least, or else cut.
fn fitted(title: &str, line: Option<u32>, columns: usize) -> Option<String> {
    let brief = title.replace("at line ", "L").replace("lines ", "L").replace("line ", "L");
    let head = brief.split([',', '·']).next().unwrap_or_default().trim_end().to_owned();
    let cut = (columns >= LEAST_COLUMNS).then(|| shorten(&head, columns).into_owned());
    let place = line.map(|line| format!("L{line}"));
    let last = if columns < 2 * LEAST_COLUMNS { [place, cut] } else { [cut, place] };
    let mut forms = [title.to_owned(), brief, head].into_iter().chain(last.into_iter().flatten());
    forms.find(|form| !form.is_empty() && form.chars().count() <= columns)
}

impl Node {
    /// The lines of its sign that fit it at a scale, the title first.
    pub(super) fn sign_at(&self, scale: f64) -> Vec<Label> {
        let columns = ((f64::from(self.rect.width) * scale - MARGIN.0) / LETTER) as usize;
        let height = f64::from(self.rect.height) * scale;
        // A title alone may be a little higher than its shape.
        let room =
            (((height - MARGIN.1) / LINE) as usize).max(usize::from(height + MARGIN.1 >= LINE));
        let row =
            self.rows.first().filter(|_| self.title.is_empty() && self.action == Action::None);
        let title = match self.sign.title.as_str() {
            "" => row.map_or(self.title.as_str(), |row| row.line.text()),
            title => title,
        };
        let Some(title) = fitted(title, self.sign.line, columns).filter(|_| room > 0) else {
            return Vec::new();
        };
        let room =
            if matches!(self.action, Action::Toggle(_)) { room } else { room.min(BLOCK_LINES) };
        let mut lines = vec![title];
        if columns >= LEAST_COLUMNS {
            lines.extend(wrapped(&self.sign.gist, columns, room - 1));
        }
        let (x, middle) = (self.rect.x + self.rect.width / 2, self.rect.y + self.rect.height / 2);
        let top = f64::from(middle) - (lines.len() - 1) as f64 * LINE / scale / 2.0;
        let label =
            |(index, text)| Label { at: (x, (top + index as f64 * LINE / scale) as i32), text };
        lines.into_iter().enumerate().map(label).collect()
    }
}

impl Scene {
    /// The titles of these frames, each on its top border, where it fits and covers no other.
    pub(super) fn frame_signs(&self, frames: &[usize], scale: f64) -> Vec<Label> {
        let mut taken: Vec<Rect> = Vec::new();
        let mut labels = Vec::new();
        for Frame { rect, title, .. } in frames.iter().map(|&index| &self.frames[index]) {
            let columns = ((f64::from(rect.width) * scale - 2.0 * MARGIN.0) / LETTER) as usize;
            let is_high_enough = f64::from(rect.height) * scale >= 2.0 * LINE;
            let Some(text) = fitted(title, None, columns).filter(|_| is_high_enough) else {
                continue;
            };
            let [width, height, inset] = [text.chars().count() as f64 * LETTER, LINE, MARGIN.0]
                .map(|it| (it / scale) as i32);
            let place =
                Rect { x: rect.right() - inset - width, y: rect.y - height / 3, width, height };
            if !taken.iter().any(|other| other.overlaps(place)) {
                taken.push(place);
                labels.push(Label { at: (place.right(), place.y + height / 2), text });
            }
        }
        labels
    }

    /// The frames around the middle of a window whose titles are out of it, the outermost first.
    pub fn frames_around(&self, window: Rect) -> impl Iterator<Item = &Frame> {
        let middle = Point { x: window.x + window.width / 2, y: window.y + window.height / 2 };
        self.frames.iter().filter(move |Frame { rect, .. }| {
            rect.contains(middle) && !window.contains(Point { x: rect.right(), y: rect.y })
        })
    }
}
