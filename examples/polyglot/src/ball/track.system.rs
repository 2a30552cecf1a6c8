//! The system ball/track: places each sighting in the odometry frame and smooths it there,
//! so that the rover still knows where the ball is when a few frames miss it.

use cognet::Tick;
use components::body::Pose;
use components::target::{Ball, Sighting};

cognet::settings! {
    struct Settings {
        /// How far each sighting moves the belief towards itself. @min 0.01 @max 1
        gain: f64 = 0.3,
        /// How long a ball that is out of sight is remembered. @unit s @min 0 @max 10
        memory: f64 = 1.0,
    }
}

// It runs on sightings and not on poses, so that it falls silent when the detector does.
cognet::system! {
    has_all: [Sighting],
    reads: [Pose],
    recalls: [Ball],
    writes: [Ball],
    on: [Sighting],
    timeout_ms: 250,
    settings: Settings,
    run: track,
}

fn track(tick: &mut Tick, settings: &Settings) {
    let (sighting, pose) = match (tick.query::<Sighting>().pop(), tick.get::<Pose>("self")) {
        (Some((_camera, sighting)), Some(pose)) => (sighting, pose),
        _ => return,
    };
    let is_recent = |ball: &Ball| ball.known && tick.now() - ball.seen_at <= settings.memory;
    let mut ball = tick.recall("self").filter(is_recent).unwrap_or_default();
    ball.frame = sighting.frame;
    if sighting.found {
        let gain = if ball.known { settings.gain } else { 1.0 };
        let (sin, cos) = (pose.heading + sighting.bearing).sin_cos();
        ball.x += gain * (pose.x + sighting.distance * cos - ball.x);
        ball.y += gain * (pose.y + sighting.distance * sin - ball.y);
        (ball.known, ball.seen_at) = (true, tick.now());
    }
    if ball.known {
        let (dx, dy) = (ball.x - pose.x, ball.y - pose.y);
        let (sin, cos) = pose.heading.sin_cos();
        ball.bearing = f64::atan2(dy * cos - dx * sin, dx * cos + dy * sin);
        ball.distance = dx.hypot(dy);
    }
    tick.set("self", ball);
}
