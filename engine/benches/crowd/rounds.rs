//! Times the engine and the baselines in turn, on the same movements. All times are in milliseconds.

use std::time::Instant;

use lookalive_engine::{AgentId, Simulation};

use crate::Fallible;
use crate::baseline::{Baseline, Placement, Style};
use crate::game::{Frames, Game};
use crate::statistics::milliseconds_since;

/// The frames in one round. A walker scans twice a second, so each walker scans once in a round.
pub const FRAMES_A_ROUND: usize = 30;
pub const STYLES: [Style; 2] = [Style::Plain, Style::Careful];

/// The mean times of one round, for one frame.
pub struct Round {
    pub frame: f64,
    /// The tick of each of the `STYLES`.
    pub baselines: [f64; 2],
    /// The targets that a scan of each of the `STYLES` sees.
    pub seen: [f64; 2],
}

pub fn play_rounds(game: &mut Game, count: usize) -> Fallible<(Vec<Round>, Frames)> {
    let start = placements(game.stage.simulation(), &game.agents)?;
    let mut baselines = STYLES.map(|style| Baseline::new(style, game.stage.simulation(), &start));
    for baseline in &mut baselines {
        // Rapier builds its broad-phase tree in the first steps, which must not be timed.
        for _ in 0..FRAMES_A_ROUND {
            baseline.follow(&start);
        }
    }
    let (mut rounds, mut frames) = (Vec::new(), Frames::default());
    for _ in 0..count {
        let mut movements = Vec::new();
        for _ in 0..FRAMES_A_ROUND {
            game.play(1, &mut frames)?;
            movements.push(placements(game.stage.simulation(), &game.agents)?);
        }
        let frame = frames.each.iter().rev().take(FRAMES_A_ROUND).sum::<f64>() / FRAMES_A_ROUND as f64;
        let results = baselines.each_mut().map(|baseline| play_baseline(baseline, &movements));
        rounds.push(Round { frame, baselines: results.map(|it| it.0), seen: results.map(|it| it.1) });
    }
    Ok((rounds, frames))
}

/// Returns the mean time of a tick, and the mean number of targets that a scan sees.
fn play_baseline(baseline: &mut Baseline, movements: &[Vec<Placement>]) -> (f64, f64) {
    let start = Instant::now();
    let mut seen = 0;
    for (turn, placements) in movements.iter().enumerate() {
        baseline.follow(placements);
        let due = (turn..placements.len()).step_by(FRAMES_A_ROUND);
        seen += due.map(|agent| baseline.scan(agent, placements[agent])).sum::<usize>();
    }
    (milliseconds_since(start) / FRAMES_A_ROUND as f64, seen as f64 / movements[0].len() as f64)
}

fn placements(simulation: &Simulation, agents: &[AgentId]) -> Fallible<Vec<Placement>> {
    agents.iter().map(|&agent| Ok(simulation.thing(agent).map(|it| (it.position, it.yaw))?)).collect()
}
