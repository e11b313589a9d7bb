//! `ticks_due` keeps a client a round trip ahead.

use std::collections::VecDeque;

use tickwright::{Command, EventKind, ServerLimits, Status};

use crate::link::Link;

#[test]
fn requests_arrive_just_in_time_as_the_latency_changes() {
    let mut link = Link::new(ServerLimits::default());
    let (mut up, mut down) = (VecDeque::<(u64, Vec<u8>)>::new(), VecDeque::<(u64, Vec<u8>)>::new());
    let mut now = 0;
    for latency in [3, 12, 1] {
        for turn in 0..200 {
            now += 1;
            while let Some((_, update)) = down.pop_front_if(|it| it.0 <= now) {
                link.client.receive(&update).unwrap();
            }
            let steps = link.client.ticks_due();
            assert!(steps == 1 || turn < 150, "{steps} steps on a steady line");
            (0..steps).for_each(|_| link.client.step());
            if turn == 150 {
                link.client.predict(Command::activate("Z", link.hero)).unwrap();
                let lead = link.client.world().tick() - link.client.confirmed_tick();
                assert!((2 * latency..=2 * latency + 3).contains(&lead), "{lead} at {latency}");
            }
            up.extend(link.client.message().map(|message| (now + latency, message)));
            while let Some((_, message)) = up.pop_front_if(|it| it.0 <= now) {
                link.server.receive(link.id, &message).unwrap();
            }
            down.push_back((now + latency, link.update()));
        }
        let told = link.told(EventKind::CueExecuted);
        assert_eq!(told, [(Status::Predicted, told[0].1), (Status::Confirmed, told[0].1)]);
    }
}

#[test]
fn a_client_waits_for_a_silent_server() {
    let mut link = Link::new(ServerLimits::default().history(16));
    for _ in 0..100 {
        (0..link.client.ticks_due()).for_each(|_| link.client.step());
    }
    assert_eq!(link.client.world().tick(), link.client.confirmed_tick() + 16);
}
