//! What all charts share: the canvas, colours, text and axes.

use std::ops::Range;

use anyhow::Result;
use plotters::coord::Shift;
use plotters::prelude::*;
use plotters::style::text_anchor::{HPos, Pos, VPos};

use crate::output::plain;

/// Colours that colour-blind readers can tell apart (Okabe and Ito).
pub const PALETTE: [RGBColor; 6] = [
    RGBColor(0, 114, 178),
    RGBColor(213, 94, 0),
    RGBColor(0, 158, 115),
    RGBColor(204, 121, 167),
    RGBColor(230, 159, 0),
    RGBColor(86, 180, 233),
];

pub(super) const GRID: RGBColor = RGBColor(228, 228, 228);

/// Labels are cut to this many letters.
const LABEL_LETTERS: usize = 28;

/// The area that a chart is drawn on.
pub type Canvas<'a> = DrawingArea<SVGBackend<'a>, Shift>;

/// A finished drawing.
#[derive(Debug, Clone)]
pub struct Chart {
    pub(super) svg: String,
    pub(super) width: u32,
}

impl Chart {
    /// Draws any chart with plotters, at a size in pixels. The page is 980 pixels wide.
    pub fn draw(
        (width, height): (u32, u32),
        paint: impl FnOnce(&Canvas) -> Result<()>,
    ) -> Result<Self> {
        let mut svg = String::new();
        {
            let canvas = SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area();
            paint(&canvas)?;
            canvas.present()?;
        }
        Ok(Self { svg, width })
    }
}

/// The charts' type, anchored at the given side and centred vertically.
pub fn font(anchor: HPos) -> TextStyle<'static> {
    TextStyle::from(("sans-serif", 15)).pos(Pos::new(anchor, VPos::Center))
}

/// A name as a chart shows it: printable, and cut if it is long.
pub fn label(name: &str) -> String {
    let name = plain(name);
    if name.chars().count() > LABEL_LETTERS {
        format!("{name:.LABEL_LETTERS$}…")
    } else {
        name.into_owned()
    }
}

/// About how many pixels the widest of these labels needs.
pub(super) fn label_width<'a>(names: impl Iterator<Item = &'a str>) -> u32 {
    12 + 7 * names
        .map(|name| label(name).chars().count() as u32)
        .max()
        .unwrap_or(0)
}

/// The least and the greatest finite value, or 0 and 1 if there is none.
pub(super) fn extent(values: impl Iterator<Item = f64>) -> (f64, f64) {
    let finite = values.filter(|value| value.is_finite());
    finite
        .map(|value| (value, value))
        .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
        .unwrap_or((0.0, 1.0))
}

/// An axis that holds all the values, with room at both ends.
pub(super) fn axis(values: impl Iterator<Item = f64>) -> Range<f64> {
    let (low, high) = extent(values);
    let size = low.abs().max(high.abs()).max(1.0);
    let room = if high - low > 1e-9 * size {
        0.07 * (high - low)
    } else {
        0.5 * size
    };
    low - room..high + room
}

/// A tick's number, without trailing zeros.
pub(super) fn tick(value: &f64) -> String {
    // Adding zero turns -0 into 0.
    ((value * 1e6).round() / 1e6 + 0.0).to_string()
}
