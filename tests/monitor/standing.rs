//! "Nothing wrong" is said only when something wrong could have been found.

use mouthpiece::link::demo_game::Game;
use mouthpiece::link::feed::{Body, Message};
use mouthpiece::link::monitor::Standing;

use crate::{play, random_game, seeds, watch};

fn standing(messages: &[Message]) -> Standing {
    watch(messages).agents()["npc"].standing()
}

#[test]
fn a_healthy_game_is_called_so_after_some_seconds_of_speech() {
    for (seed, mut rng) in seeds() {
        let game = random_game(&mut rng);
        assert_eq!(standing(&play(&game, 3.0, &mut rng)), Standing::TooEarly, "seed {seed}");
        let later = standing(&play(&game, 7.0, &mut rng));
        assert!(matches!(later, Standing::Healthy { played_s: 6.0..7.0 }), "seed {seed}: {later:?}");
    }
}

#[test]
fn no_start_of_a_game_with_a_lasting_fault_is_called_healthy() {
    let mut jittery = Game::default();
    jittery.audio.jitter_ms = 25.0;
    let late = Game { face_lag_ms: 120.0, ..Game::default() };
    let slow = Game { rate_error_percent: -8.125, ..Game::default() };
    for game in [jittery, late, slow] {
        let messages = play(&game, 8.0, &mut fastrand::Rng::with_seed(1));
        for count in (1..messages.len()).step_by(60) {
            let found = standing(&messages[..count]);
            assert!(matches!(found, Standing::TooEarly | Standing::Faulty), "{count} of {game:?}: {found:?}");
        }
        assert_eq!(standing(&messages), Standing::Faulty);
    }
}

#[test]
fn a_face_that_is_still_or_far_too_late_is_not_called_healthy() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut still = play(&Game::default(), 8.0, &mut rng);
    for message in &mut still {
        if let Body::Weights(weights) = &mut message.body {
            weights.clear();
        }
    }
    for messages in [still, play(&Game { face_lag_ms: 1500.0, ..Game::default() }, 8.0, &mut rng)] {
        let monitor = watch(&messages);
        let agent = &monitor.agents()["npc"];
        assert_eq!(agent.standing(), Standing::Unchecked);
        assert!(agent.notes()[0].contains("does not follow the visemes"));
    }
}
