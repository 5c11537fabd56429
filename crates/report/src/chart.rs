//! Lines, bands and dots against the course of training, as SVG.

use std::fmt;

use anyhow::Result;
use plotters::prelude::*;

/// Small enough to stay readable when it is scaled to the width of a phone.
const SIZE: (u32, u32) = (440, 270);

/// A place along the axis, and a figure.
pub(super) type Point = (f64, f64);

#[derive(Clone, Copy, Debug)]
pub(super) struct Colour(u8, u8, u8);

/// Okabe and Ito's colours, which stay distinct for colour-blind readers.
pub(super) const PALETTE: [Colour; 7] = [
    Colour(0, 114, 178),
    Colour(213, 94, 0),
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
    Colour(0, 0, 0),
];
pub(super) const GREY: Colour = Colour(120, 120, 120);

impl fmt::Display for Colour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:02x}{:02x}{:02x}", self.0, self.1, self.2)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, ts_rs::TS)]
#[serde(rename_all = "lowercase")]
pub(super) enum Mark {
    Solid,
    Dashed,
    Dotted,
    Dots,
    Rings,
    /// The points go round the outline of a shaded area.
    Band,
}

pub(super) struct Series {
    pub mark: Mark,
    pub colour: Colour,
    pub points: Vec<Point>,
}

/// The chart, or `None` if there is nothing to draw yet.
pub(super) fn draw(series: &[Series], across: &str, unit: &str) -> Result<Option<String>> {
    let points = || series.iter().flat_map(|series| &series.points);
    let Some(last) = points().map(|point| point.0).reduce(f64::max) else { return Ok(None) };
    let (low, high) = points()
        .fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.1), high.max(point.1)));
    let margin = ((high - low) * 0.05).max(high.abs() * 0.01).max(0.001);

    let mut svg = String::new();
    {
        let area = SVGBackend::with_string(&mut svg, SIZE).into_drawing_area();
        area.fill(&WHITE)?;
        let mut chart = ChartBuilder::on(&area)
            .margin(8)
            .x_label_area_size(40)
            .y_label_area_size(58)
            .build_cartesian_2d(0.0..last.max(0.001) * 1.02, low - margin..high + margin)?;
        let plain = |number: &f64| format!("{}", (number * 1e4).round() / 1e4 + 0.0);
        let mut mesh = chart.configure_mesh();
        mesh.x_labels(7)
            .y_labels(6)
            .max_light_lines(0)
            .bold_line_style(BLACK.mix(0.08))
            .axis_style(BLACK.mix(0.4));
        mesh.label_style(("sans-serif", 16)).x_label_formatter(&plain).y_label_formatter(&plain);
        mesh.x_desc(across).y_desc(unit).draw()?;
        for Series { mark, colour, points } in series {
            let (colour, line) = (RGBColor(colour.0, colour.1, colour.2), points.iter().copied());
            let dots =
                |style: ShapeStyle| line.clone().map(move |point| Circle::new(point, 3, style));
            match mark {
                Mark::Band => {
                    chart.draw_series([Polygon::new(points.clone(), colour.mix(0.16))])?
                }
                Mark::Rings => chart.draw_series(dots(colour.into()))?,
                Mark::Dots => chart.draw_series(dots(colour.filled()))?,
                _ if points.len() == 1 => chart.draw_series(dots(colour.filled()))?,
                Mark::Solid => chart.draw_series(LineSeries::new(line, colour.stroke_width(2)))?,
                Mark::Dashed => {
                    chart.draw_series(DashedLineSeries::new(line, 6, 4, colour.into()))?
                }
                Mark::Dotted => {
                    chart.draw_series(DashedLineSeries::new(line, 2, 3, colour.stroke_width(2)))?
                }
            };
        }
        area.present()?;
    }
    Ok(Some(svg))
}
