//! Does whatever the mode of its input says.

use std::{env, process, thread, time::Duration};

use cognet::Tick;
use components::{body, drive, power, probe};

cognet::system! {
    has_all: [probe::In],
    include_resources: [power::Battery],
    streams: [body::Pose],
    recalls: [probe::Out],
    writes: [probe::Out],
    timeout_ms: 60_000,
    run: {
        let mut kept = Vec::new();
        move |tick| run(tick, &mut kept)
    },
}

fn context(tick: &Tick, entity: &str) -> Option<String> {
    let voltage = tick.get::<power::Battery>("world")?.voltage;
    let text = tick.recall::<probe::Out>(entity)?.data.text;
    let poses = tick.stream::<body::Pose>();
    let poses: Vec<_> = poses.iter().map(|(_, pose)| pose.x.to_string()).collect();
    let (poses, lost) = (poses.join(","), tick.lost::<body::Pose>());
    let fresh = tick.age::<probe::In>(entity) < 1.0 && tick.age::<probe::In>("nobody") > 1.0;
    let fresh = u8::from(fresh && tick.number() > 0 && tick.now() > 0.0);
    Some(format!("{voltage} {poses} {lost} {text} {fresh}"))
}

fn run(tick: &mut Tick, kept: &mut Vec<Vec<u8>>) -> Result<(), &'static str> {
    let (entity, mut given) = tick.query::<probe::In>().pop().ok_or("no input")?;
    let mut note = String::new();
    match given.mode.as_str() {
        "context" => note = context(tick, &entity).ok_or("no context")?,
        "keep" => {
            kept.push(given.data.raw.clone());
            let last = |array: &Vec<u8>| array[array.len() - 1].to_string();
            note = kept.iter().map(last).collect::<Vec<_>>().join(" ");
        }
        "pairs" => note = format!("{}", tick.query::<(probe::In, power::Battery)>().len()),
        "bits" => {
            let bits = |point: &probe::Point| format!("{:?}", point.x);
            let points = std::mem::take(&mut given.data.points);
            note = points.iter().map(bits).collect::<Vec<_>>().join(" ");
        }
        "token" => note = env::var("COGNET_TOKEN").unwrap_or_default(),
        "raise" => return Err("on purpose"),
        "panic" => panic!("on purpose"),
        "undeclared" => _ = tick.get::<drive::Twist>("self"),
        "nan" => given.data.points[0].x = f64::NAN,
        "hang" => thread::sleep(Duration::from_secs(1000)),
        "exit" => process::exit(3),
        _ => {}
    }
    let data = given.data;
    tick.set(&entity, probe::Out { note, data });
    if given.mode == "remove" {
        tick.remove::<probe::Out>(&entity);
    }
    Ok(())
}
