//! One stimulus as it unfolds: a curve for each word, the phones heard, and the moments that matter.

use diana_formats::Audio;
use serde::Serialize;

use crate::spectrogram::spectrogram;
use crate::{Figure, Mark, Panel};

/// What is drawn for one stimulus, in `diana plot` and in the report.
#[derive(Clone, Debug)]
pub struct TimeCourse {
    /// The end of the time axis.
    pub end_ms: f64,
    /// What the curves measure: the label of their axis.
    pub measure: String,
    /// The lowest and highest values to show.
    pub range: (f64, f64),
    /// The time from one value of a curve to the next, and from the file's start to the first.
    pub step_ms: f64,
    pub curves: Vec<Curve>,
    /// Each phone's start, end and name.
    pub phones: Vec<(f64, f64, String)>,
    /// When the decision fell, if it did.
    pub decision: Option<Moment>,
}

#[derive(Clone, Debug)]
pub struct Curve {
    pub label: String,
    /// NaN where the word has no value.
    pub values: Vec<f64>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Moment {
    pub ms: f64,
    pub label: String,
}

impl TimeCourse {
    /// The curves over the phones over the spectrogram. The first curve is drawn thicker.
    pub fn figure(&self, title: &str, audio: &Audio) -> Figure {
        let lines = self.curves.iter().enumerate().map(|(index, curve)| {
            let points =
                (1..).zip(&curve.values).map(|(step, &value)| (f64::from(step) * self.step_ms, value));
            Mark::line(points).label(&curve.label).line_width(if index == 0 { 1.9 } else { 1.0 })
        });
        let decision = |labelled: bool| {
            let mark = |moment: &Moment| {
                Mark::vertical(moment.ms).black().dashed().label(if labelled { &moment.label } else { "" })
            };
            self.decision.as_ref().map(mark)
        };
        let (image, top_khz) = spectrogram(audio);
        let curves = Panel::new("", &self.measure).title(title).y_range(self.range.0, self.range.1);
        let panels = [
            curves.with_all(lines).with_all(decision(true)),
            Panel::new("", "").height(0.1).y_range(0.0, 1.0).with(Mark::intervals(self.phones.clone())),
            Panel::new("Time (ms)", "kHz")
                .height(0.5)
                .y_range(0.0, top_khz)
                .with(image)
                .with_all(decision(false)),
        ];
        Figure::new(panels.map(|panel| panel.x_range(0.0, self.end_ms))).columns(1)
    }
}
