//! Turning the metrics of runs into the series of each chart.

use anyhow::Result;
use lasca_arena::{Rating, Spread};
use lasca_run::Metrics;

use super::axis::Axis;
use super::chart::{self, GREY, Mark, Point, Series};
use super::history::{Group, History};
use super::plans::{GATE, OTHERS, Plan, RATING, Reading};

/// A line with more points than this is averaged down, which also takes out its jitter.
const MAX_LINE_POINTS: usize = 60;
const MAX_DOTS: usize = 400;

/// A chart, with its title, its caption what to expect of it, and a warning for each run that is
/// out of range.
pub(super) struct Figure {
    pub(crate) title: &'static str,
    pub(crate) caption: &'static str,
    pub(crate) expected: &'static str,
    pub(crate) warnings: Vec<String>,
    pub(crate) svg: Option<String>,
}

pub(super) fn all(groups: &[Group<'_>], axis: Axis) -> Result<Vec<Figure>> {
    let figure = |plan: &Plan, series: Vec<Series>| {
        let Plan { title, caption, expected, unit, .. } = *plan;
        let runs = groups.iter().flat_map(|group| &group.runs);
        let warnings = runs
            .filter_map(|run| Some(format!("{}: {}", run.name, plan.warning(&run.metrics)?)))
            .collect();
        Ok(Figure {
            title,
            caption,
            expected,
            warnings,
            svg: chart::draw(&series, axis.label(), unit)?,
        })
    };
    let mut gates = for_each_run(groups, GATE.readings);
    let last_gate =
        gates.iter().flat_map(|series| &series.points).map(|point| point.0).reduce(f64::max);
    gates.extend(last_gate.map(|last| Series {
        mark: Mark::Dashed,
        colour: GREY,
        points: vec![(0.0, 50.0), (last, 50.0)],
    }));
    let strength =
        [figure(&RATING, groups.iter().flat_map(rating).collect()), figure(&GATE, gates)];
    let others = OTHERS.iter().map(|plan| figure(plan, for_each_run(groups, plan.readings)));
    strength.into_iter().chain(others).collect()
}

fn for_each_run(groups: &[Group<'_>], readings: &[(Mark, &str, Reading)]) -> Vec<Series> {
    let mut all = Vec::new();
    for Group { runs, colour } in groups {
        for (run, &(mark, _, reading)) in
            runs.iter().flat_map(|run| readings.iter().map(move |reading| (run, reading)))
        {
            all.push(Series { mark, colour: *colour, points: thinned(run, mark, reading) });
        }
    }
    all
}

/// A reading's points, cut down to as many as a chart can show.
pub(super) fn thinned(run: &History, mark: Mark, reading: Reading) -> Vec<Point> {
    let points = points(run, reading);
    match mark {
        Mark::Dots | Mark::Rings => {
            points.iter().copied().step_by(points.len().div_ceil(MAX_DOTS).max(1)).collect()
        }
        _ => averaged(&points),
    }
}

fn points(run: &History, reading: impl Fn(&Metrics) -> Option<f64>) -> Vec<Point> {
    let point = |(&place, metrics): (&f64, &Metrics)| {
        Some((place, reading(metrics).filter(|figure| figure.is_finite())?))
    };
    run.places.iter().zip(&run.metrics).filter_map(point).collect()
}

fn averaged(points: &[Point]) -> Vec<Point> {
    let mean = |chunk: &[Point]| {
        let (x, y) = chunk.iter().fold((0.0, 0.0), |sum, point| (sum.0 + point.0, sum.1 + point.1));
        (x / chunk.len() as f64, y / chunk.len() as f64)
    };
    points.chunks(points.len().div_ceil(MAX_LINE_POINTS).max(1)).map(mean).collect()
}

fn rating(group: &Group<'_>) -> Vec<Series> {
    let series = |mark: Mark, points: Vec<Point>| Series { mark, colour: group.colour, points };
    let band = |low: Vec<Point>, high: Vec<Point>| {
        series(Mark::Band, low.into_iter().chain(high.into_iter().rev()).collect())
    };
    let ratings = |run: &History, part: fn(Rating) -> f64| {
        averaged(&points(run, |metrics| metrics.rating.map(part)))
    };
    let mut curves: Vec<Vec<Point>> =
        group.runs.iter().map(|run| ratings(run, |rating| rating.elo)).collect();
    if let [run] = group.runs[..] {
        let (low, high) =
            (ratings(run, |rating| rating.elo_low), ratings(run, |rating| rating.elo_high));
        return vec![band(low, high), series(Mark::Solid, curves.remove(0))];
    }
    let mut times: Vec<f64> = curves.iter().flatten().map(|point| point.0).collect();
    times.sort_by(f64::total_cmp);
    let across_seeds = |&time: &f64| {
        Some((
            time,
            Spread::of(
                curves.iter().map(|curve| interpolate(curve, time)).collect::<Option<Vec<_>>>()?,
            ),
        ))
    };
    let spreads: Vec<(f64, Spread)> = times.iter().filter_map(across_seeds).collect();
    let along = |part: fn(&Spread) -> f64| {
        spreads.iter().map(|(time, spread)| (*time, part(spread))).collect()
    };
    let mut all = vec![
        band(along(|spread| spread.least), along(|spread| spread.most)),
        series(Mark::Solid, along(|spread| spread.mean)),
    ];
    all.extend(curves.into_iter().map(|curve| series(Mark::Dotted, curve)));
    all
}

/// A curve's height at a time within its span.
fn interpolate(curve: &[Point], time: f64) -> Option<f64> {
    let [before, after] =
        *curve.array_windows().find(|[before, after]| before.0 <= time && time <= after.0)?;
    Some(
        before.1
            + (after.1 - before.1) * (time - before.0)
                / (after.0 - before.0).max(f64::MIN_POSITIVE),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_curve_is_interpolated_but_never_extended() {
        let curve = [(1.0, 100.0), (3.0, 200.0)];
        assert_eq!(
            [0.5, 1.0, 2.5, 3.5].map(|time| interpolate(&curve, time)),
            [None, Some(100.0), Some(175.0), None]
        );
    }
}
