mod baseline;
mod square;
use std::time::*;
type Fallible<T> = Result<T, Box<dyn std::error::Error>>;
#[global_allocator]
static HEAP: &stats_alloc::StatsAlloc<std::alloc::System> = &stats_alloc::INSTRUMENTED_SYSTEM;
fn main() -> Fallible<()> {
    let a: Vec<usize> = std::env::args().filter_map(|a| a.parse().ok()).collect();
    let sq = square::Square::for_crowd(a[0]);
    let t = Instant::now();
    let heap = || {
        let s = HEAP.stats();
        (s.bytes_allocated - s.bytes_deallocated) / a[0]
    };
    let mut stage = sq.stage(a[1], None)?;
    println!("load {:?} heap {}", t.elapsed(), heap());
    if let Ok(r) = std::env::var("LOD") {
        stage.simulation_mut().set_viewpoints(&[lookalive_engine::glam::Vec3::ZERO], r.parse()?)?;
    }
    for _ in 0..a[2] {
        stage.step();
        stage.simulation_mut().drain_events().for_each(drop);
    }
    let mut parts: Vec<(&str, f64)> = vec![];
    let mut ticks = vec![];
    let (s0, scans) = (HEAP.stats(), stage.simulation().scans());
    let mut why = std::collections::BTreeMap::new();
    for _ in 0..a[3] {
        let t0 = Instant::now();
        let mut t = t0;
        stage.step_marking(|p| {
            let d = std::mem::replace(&mut t, Instant::now()).elapsed().as_secs_f64() * 1e3 / a[3] as f64;
            match parts.iter_mut().find(|q| q.0 == p) {
                Some(q) => q.1 += d,
                None => parts.push((p, d)),
            }
        });
        ticks.push(t0.elapsed());
        for e in stage.simulation_mut().drain_events() {
            *why.entry(match e.kind {
                lookalive_engine::EventKind::Look { why, .. } => why.name(),
                lookalive_engine::EventKind::Task { state, .. } => state.name(),
                _ => "",
            })
            .or_insert(0) += 1;
        }
    }
    ticks.sort();
    let s1 = HEAP.stats();
    println!(
        "{:.2?}\nmean {:.2} p50 {:?} p99 {:?} allocs/tick {} scans/tick {} heap {}\n{why:?}",
        parts.iter().filter(|p| p.1 > 0.005).collect::<Vec<_>>(),
        parts.iter().map(|p| p.1).sum::<f64>(),
        ticks[a[3] / 2],
        ticks[a[3] * 99 / 100],
        (s1.allocations + s1.reallocations - s0.allocations - s0.reallocations) / a[3],
        (stage.simulation().scans() - scans) as usize / a[3],
        heap()
    );
    if std::env::var("BASE").is_ok() {
        let ids: Vec<_> = stage.simulation().agents().map(|a| a.id).collect();
        let stands = |s: &lookalive_engine::Stage| {
            ids.iter()
                .map(|&i| {
                    let t = s.simulation().thing(i).unwrap();
                    (t.position, t.yaw)
                })
                .collect::<Vec<_>>()
        };
        let mut base = baseline::Baseline::new(&sq, &stands(&stage));
        let (mut own, mut seen) = (Duration::ZERO, 0);
        let frames: Vec<_> = (0..90)
            .map(|k| {
                stage.step();
                let t = Instant::now();
                if k >= 30 {
                    for i in (k % 30..a[0]).step_by(30) {
                        seen += stage.simulation().visible_to(ids[i]).unwrap().len();
                    }
                    own += t.elapsed();
                }
                stands(&stage)
            })
            .collect();
        let (mut up, mut q, mut n) = (Duration::ZERO, Duration::ZERO, 0);
        for (k, f) in frames.iter().enumerate() {
            let t = Instant::now();
            base.follow(f);
            if k >= 30 {
                up += t.elapsed();
                let t = Instant::now();
                for i in (k % 30..a[0]).step_by(30) {
                    n += base.scan(i, f[i]);
                }
                q += t.elapsed();
            }
        }
        println!(
            "base upkeep {:?} scans {:?} seen {n}; own scans {:?} seen {seen}",
            up / 60,
            q / 60,
            own / 60
        );
    }
    Ok(())
}
