//! Writes a table of the findings beside the figures for people.

use std::io::{self, Write};

use super::Findings;
use super::detect::Saccade;
use crate::statistics::median;

type Span = (f32, f32);

/// The main sequence of people. Each row has spans of amplitude in degrees, peak speed in degrees a second, and
/// duration in milliseconds. Each span runs from the lowest lower quartile to the highest upper quartile among Lund2013
/// (Andersson, Larsson, Holmqvist, Stridh and Nyström; two coders) and GazeCom (Dorr et al.; labels by Agtzidis,
/// Startsev and Dorr).
const MAIN_SEQUENCE: [(Span, Span, Span); 7] = [
    ((2.0, 3.0), (159.5, 232.6), (18.0, 36.0)),
    ((3.0, 4.0), (197.6, 293.9), (20.0, 40.0)),
    ((4.0, 6.0), (229.8, 357.1), (24.0, 44.0)),
    ((6.0, 8.0), (279.2, 428.4), (30.0, 52.0)),
    ((8.0, 10.0), (318.6, 482.7), (32.5, 56.0)),
    ((10.0, 15.0), (365.0, 553.4), (41.0, 64.0)),
    ((15.0, 20.0), (422.0, 620.1), (48.0, 76.0)),
];
/// A span, in milliseconds, round the median fixations of Lund2013 and GazeCom, which are 222 to 244 ms.
const FIXATION: Span = (200.0, 300.0);
/// A span, in blinks a minute, round the 17 that are commonly quoted.
const BLINKS: Span = (12.0, 22.0);

pub fn write_table(findings: &Findings, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "saccades    found    peak °/s  people        ms  people")?;
    for ((least, most), speeds, durations) in MAIN_SEQUENCE {
        let of = |measure: fn(&Saccade) -> f32| -> Vec<f32> {
            findings.saccades.iter().filter(|it| (least..most).contains(&it.degrees)).map(measure).collect()
        };
        let peaks = of(|it| it.peak_speed);
        let lengths = of(|it| it.milliseconds);
        let size = format!("{least} to {most}°");
        let count = peaks.len();
        let speed = beside(median(peaks), speeds);
        let duration = beside(median(lengths), durations);
        writeln!(out, "{size:<11}{count:>6}      {speed:<18}{duration}")?;
    }
    let fixations = findings.fixations.len();
    let blinks = findings.blinks;
    writeln!(
        out,
        "\nfixations  {fixations:>6}      {:<18}median ms",
        beside(median(findings.fixations.clone()), FIXATION)
    )?;
    let rate = (blinks as f64 * 60.0 / findings.seconds) as f32;
    writeln!(out, "blinks     {blinks:>6}      {:<18}a minute", beside(Some(rate), BLINKS))
}

/// Formats a value beside the span for people, with a star if the value lies outside the span.
fn beside(value: Option<f32>, (least, most): Span) -> String {
    let (shown, star) = value.map_or(("-".into(), ' '), |value| {
        (format!("{value:.0}"), if (least..=most).contains(&value) { ' ' } else { '*' })
    });
    format!("{shown:>6}{star} {least:.0}-{most:.0}")
}
