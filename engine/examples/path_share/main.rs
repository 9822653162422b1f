//! Prints the share of a walker's time that goes to its path, slope by slope, as the manual shows it.

mod ramp;

use lookalive_engine::ProjectError;
use ramp::time_on_path;

const BAR_WIDTH: f64 = 40.0;

fn main() -> Result<(), ProjectError> {
    println!("slope    up  down   30 Hz  240 Hz   bias -2  bias 2   salience");
    for slope in [0.0, 5.0, 10.0, 15.0, 20.0, 25.0] {
        let both_ways =
            |hz, bias| time_on_path(slope, hz, bias).map(|shares| shares.up.midpoint(shares.down));
        let ramp::Shares { up, down, salience } = time_on_path(slope, 60, 0.0)?;
        let slow = both_ways(30, 0.0)?;
        let fast = both_ways(240, 0.0)?;
        let less = both_ways(60, -2.0)?;
        let more = both_ways(60, 2.0)?;
        let bar = "█".repeat((up.midpoint(down) * BAR_WIDTH).round() as usize);
        println!(
            "{slope:>4}°{up:>6.2}{down:>6.2}{slow:>8.2}{fast:>8.2}{less:>10.2}{more:>8.2}{salience:>11.2}   {bar}"
        );
    }
    Ok(())
}
