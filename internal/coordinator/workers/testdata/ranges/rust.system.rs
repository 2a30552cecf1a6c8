//! Counts a scan's ranges that are returns, free and invalid.

use cognet::Tick;
use components::{drive, range_};

cognet::system! {
    has_all: [range_::Scan],
    writes: [drive::Auto],
    timeout_ms: 60_000,
    run: count,
}

fn count(tick: &mut Tick) {
    for (_, scan) in tick.query::<range_::Scan>() {
        let count = |test: fn(f64) -> bool| scan.ranges.iter().filter(|&&r| test(r)).count() as f64;
        let counts = drive::Auto {
            linear: count(f64::is_finite),
            angular: count(|range| range == f64::INFINITY),
            lateral: count(f64::is_nan),
        };
        tick.set("self", counts);
    }
}
