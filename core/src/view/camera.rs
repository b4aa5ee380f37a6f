//! Which part of a picture is on the screen, and how large.

use crate::layout::{Point, Rect};

const MAX_SCALE: f64 = 3.0;
/// The space that is kept around what is fitted or revealed, in screen pixels.
const MARGIN: f64 = 24.0;
/// A picture is first shown whole if it can be read that way, at this scale or more.
const LEGIBLE: f64 = 0.7;
/// At this scale the signs of folded cards can still be read.
const SIGNS: f64 = 0.3;
/// How far past the edges of the screen painting goes.
const SPARE: f64 = 120.0;
/// So much of the picture stays on the screen however it is dragged.
const KEPT: f64 = 60.0;

/// A point `p` of the picture is at `p * scale + (x, y)` on a screen of `width` by `height`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// How far right the picture's origin is.
    pub x: f64,
    /// How far down it is.
    pub y: f64,
    /// 1 at reading size.
    pub scale: f64,
    /// The screen's width; 0 until it is measured.
    pub width: f64,
    /// The screen's height.
    pub height: f64,
}

/// What is painted: somewhat more than a camera sees, so that most moves need no new painting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cover {
    /// The part of the picture.
    pub rect: Rect,
    /// About the camera's scale.
    pub scale: f64,
}

impl Default for Camera {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, scale: 1.0, width: 0.0, height: 0.0 }
    }
}

impl Camera {
    /// The point of the picture that is at a point of the screen.
    pub fn unproject(self, (x, y): (f64, f64)) -> Point {
        Point { x: ((x - self.x) / self.scale) as i32, y: ((y - self.y) / self.scale) as i32 }
    }

    /// The part of the picture that is on the screen.
    pub fn window(self) -> Rect {
        Rect::around([self.unproject((0.0, 0.0)), self.unproject((self.width, self.height))])
    }

    /// What to paint: the same as before, if that still serves.
    pub fn cover(self, before: Option<Cover>) -> Cover {
        let window = self.window();
        let serves =
            |it: &Cover| it.rect.encloses(window) && (it.scale / self.scale - 1.0).abs() < 0.1;
        let fresh = Cover { rect: window.grown((SPARE / self.scale) as i32), scale: self.scale };
        before.filter(serves).unwrap_or(fresh)
    }

    /// Whether text can be read.
    pub fn is_legible(self) -> bool {
        self.scale >= LEGIBLE
    }

    /// With the picture moved by so many screen pixels.
    pub fn panned(self, dx: f64, dy: f64) -> Self {
        Self { x: self.x + dx, y: self.y + dy, ..self }
    }

    /// Moved along with something that has moved this far in the picture.
    pub fn following(self, drift: Point) -> Self {
        self.panned(-f64::from(drift.x) * self.scale, -f64::from(drift.y) * self.scale)
    }

    /// Zoomed about a point of the screen, but not out to less than half of what fits `picture`.
    pub fn zoomed(self, factor: f64, (x, y): (f64, f64), picture: Rect) -> Self {
        let least = (self.fitted(picture).scale / 2.0).min(self.scale);
        let scale = (self.scale * factor).clamp(least, MAX_SCALE);
        let factor = scale / self.scale;
        Self { x: x - (x - self.x) * factor, y: y - (y - self.y) * factor, scale, ..self }
    }

    /// Pulled back so that `picture` is not lost off the screen.
    pub fn confined(self, picture: Rect) -> Self {
        let confine = |origin: f64, start: i32, end: i32, screen: f64| {
            let (start, end) = (f64::from(start) * self.scale, f64::from(end) * self.scale);
            origin.max(KEPT - end).min(screen - KEPT - start)
        };
        let x = confine(self.x, picture.x, picture.right(), self.width);
        Self { x, y: confine(self.y, picture.y, picture.bottom(), self.height), ..self }
    }

    /// Showing all of `picture`, at no more than reading size.
    pub fn fitted(self, picture: Rect) -> Self {
        let across = (self.width - 2.0 * MARGIN).max(1.0) / f64::from(picture.width.max(1));
        let down = (self.height - 2.0 * MARGIN).max(1.0) / f64::from(picture.height.max(1));
        Self { scale: across.min(down).min(1.0), ..self }.centred(picture).topped(picture)
    }

    /// The first look at a picture: all of it if that can be read, else `start` at reading size.
    pub fn opened(self, picture: Rect, start: Rect) -> Self {
        let whole = self.fitted(picture);
        if whole.is_legible() {
            return whole;
        }
        let across = (self.width - 2.0 * MARGIN) / f64::from(picture.width.max(1));
        let camera = if across >= LEGIBLE {
            Self { scale: across.min(1.0), ..self }.centred(picture)
        } else {
            Self { scale: 1.0, ..self }.centred(start)
        };
        let from_top = camera.topped(picture);
        let window = from_top.window();
        if start.y < window.y + window.height * 2 / 3 {
            from_top.nudged(Rect { height: 0, ..start })
        } else {
            Self { y: camera.centred(start).y, ..camera }.nudged(start)
        }
    }

    /// Showing all of `part` if the signs in it can be read that way, else its `start`.
    pub fn surveying(self, part: Rect, start: Rect) -> Self {
        let whole = self.fitted(part);
        if whole.scale >= SIGNS {
            return whole.centred(part);
        }
        Self { scale: SIGNS, ..self }.centred(part).topped(part).nudged(start)
    }

    /// With the middle of `rect` in the middle of the screen.
    pub fn centred(self, rect: Rect) -> Self {
        let middle =
            |start: i32, length: i32| (f64::from(start) + f64::from(length) / 2.0) * self.scale;
        let x = self.width / 2.0 - middle(rect.x, rect.width);
        Self { x, y: self.height / 2.0 - middle(rect.y, rect.height), ..self }
    }

    /// Moved as little as shows `rect`; or if that is off the screen, centred on it.
    pub fn revealing(self, rect: Rect) -> Self {
        if !self.window().grown((2.0 * MARGIN / self.scale) as i32).overlaps(rect) {
            return self.centred(rect).nudged(rect);
        }
        self.nudged(rect)
    }

    /// At reading size on `rect`, unless it can be read already.
    pub fn reading(self, rect: Rect) -> Self {
        if self.is_legible() { self } else { Self { scale: 1.0, ..self }.centred(rect) }
            .revealing(rect)
    }

    /// Of something too large for the screen, the top left corner shows.
    fn nudged(self, rect: Rect) -> Self {
        let nudge = |origin: f64, start: i32, end: i32, near: f64, screen: f64| {
            let (start, end) = (f64::from(start) * self.scale, f64::from(end) * self.scale);
            origin.min(screen - MARGIN - end).max(near - start)
        };
        let x = nudge(self.x, rect.x, rect.right(), MARGIN, self.width);
        Self { x, y: nudge(self.y, rect.y, rect.bottom(), MARGIN, self.height), ..self }
    }

    fn topped(self, rect: Rect) -> Self {
        Self { y: MARGIN - f64::from(rect.y) * self.scale, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SCREEN: Camera = Camera { x: 0.0, y: 0.0, scale: 1.0, width: 800.0, height: 600.0 };
    const TALL: Rect = Rect { x: 0, y: 0, width: 5000, height: 90_000 };
    const ROW: Rect = Rect { x: 3000, y: 40_000, width: 300, height: 18 };

    #[test]
    fn zooming_keeps_the_point_under_the_pointer() {
        let zoomed = SCREEN.zoomed(2.0, (100.0, 50.0), TALL);
        assert_eq!((zoomed.scale, zoomed.unproject((100.0, 50.0))), (2.0, Point { x: 100, y: 50 }));
    }

    #[test]
    fn a_fitted_picture_is_all_on_the_screen_and_never_enlarged() {
        assert!(SCREEN.fitted(TALL).window().encloses(TALL));
        assert_eq!(SCREEN.fitted(ROW).scale, 1.0);
    }

    #[test]
    fn a_large_picture_opens_at_reading_size() {
        let opened = SCREEN.opened(TALL, ROW);
        assert!(opened.scale == 1.0 && opened.window().encloses(ROW));
    }

    #[test]
    fn revealing_moves_only_when_it_must() {
        let there = SCREEN.revealing(ROW);
        assert!(there.window().encloses(ROW));
        assert_eq!(there.revealing(Rect { y: ROW.y + 18, ..ROW }), there);
    }

    #[test]
    fn the_picture_cannot_be_dragged_away() {
        assert!(SCREEN.panned(1e9, -1e9).confined(TALL).window().overlaps(TALL));
    }
}
