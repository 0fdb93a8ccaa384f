use mouthpiece_runtime::channel::Arkit::{BrowInnerUp, CheekPuff, EyeBlinkLeft, MouthSmileLeft};
use mouthpiece_runtime::engine::Expression::{Happy, Neutral, Sad};
use mouthpiece_runtime::engine::{
    Cues, Curves, EmotionCue, Evaluator, Expression, Inputs, LayerSource, Preset,
};
use mouthpiece_runtime::track::Track;

use crate::assert_near;

fn cue(start_s: f64, end_s: f64, expression: Expression) -> EmotionCue {
    EmotionCue { start_s, end_s, expression, ..EmotionCue::default() }
}

fn spans(cues: &Cues) -> Vec<(f64, f64, Expression)> {
    cues.emotions.iter().map(|cue| (cue.start_s, cue.end_s, cue.expression)).collect()
}

#[test]
fn emotion_cues_fade_over_the_layer_and_into_each_other() {
    let cue = |start_s, end_s, expression| EmotionCue {
        start_s,
        end_s,
        expression,
        fade_in_s: 0.4,
        fade_out_s: 0.4,
        strength: 1.0,
    };
    let cues = Cues {
        emotions: vec![cue(1.0, 2.0, Expression::Happy), cue(2.0, 3.0, Expression::Sad)],
        ..Cues::default()
    };
    let inputs =
        Inputs { emotion: LayerSource::Expression(Expression::Afraid).into(), cues, ..Inputs::unacted() };
    let mut evaluator = Evaluator::new(&Track::default(), &Preset::natural(), &inputs);
    for (seconds, smile, brow) in [
        (0.7, 0.0, 1.0),
        (1.0, 0.4, 0.5),
        (1.5, 0.8, 0.0),
        (2.0, 0.4, 0.45),
        (2.5, 0.0, 0.9),
        (3.3, 0.0, 1.0),
    ] {
        assert_near(evaluator.at(seconds).value(MouthSmileLeft), smile);
        assert_near(evaluator.at(seconds).value(BrowInnerUp), brow);
    }
}

#[test]
fn cues_that_overlap_average_the_channels_that_both_name_and_keep_the_others() {
    let mut preset = Preset { composition: None, ..Preset::default() };
    let wry = Expression::named("Wry").unwrap();
    preset.expressions.insert(wry, [(MouthSmileLeft.into(), 0.2), (CheekPuff.into(), 0.5)].into());
    let mut cues = Cues::default();
    assert_eq!(cues.add_emotion(cue(3.0, 5.0, wry)), 0);
    assert_eq!(cues.add_emotion(cue(1.0, 9.0, Happy)), 0);
    assert_eq!(spans(&cues), [(1.0, 9.0, Happy), (3.0, 5.0, wry)]);
    let mut evaluator = Evaluator::new(&Track::default(), &preset, &Inputs { cues, ..Inputs::default() });
    for (seconds, smile, puff) in [(2.0, 0.8, 0.0), (4.0, 0.5, 0.5), (7.0, 0.8, 0.0)] {
        assert_near(evaluator.at(seconds).value(MouthSmileLeft), smile);
        assert_near(evaluator.at(seconds).value(CheekPuff), puff);
    }
    let smiles: Vec<_> =
        (0..1000).map(|step| evaluator.at(f64::from(step) / 100.0).value(MouthSmileLeft)).collect();
    assert!(smiles.windows(2).all(|pair| (pair[1] - pair[0]).abs() < 0.07));
}

#[test]
fn a_cue_that_is_moved_past_another_changes_places_with_it() {
    let mut cues = Cues { emotions: vec![cue(1.0, 2.0, Happy), cue(3.0, 4.0, Sad)], ..Cues::default() };
    assert_eq!(cues.set_emotion(0, cue(3.5, 4.5, Happy)), 1);
    assert_eq!(spans(&cues), [(3.0, 4.0, Sad), (3.5, 4.5, Happy)]);
}

#[test]
fn cues_stay_in_order_whatever_is_added_or_removed() {
    for seed in 0..200 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut cues = Cues::default();
        for _ in 0..30 {
            let start_s = f64::from(rng.u8(..150)) / 50.0;
            cues.add_emotion(cue(
                start_s,
                start_s + rng.f64().powi(3) * 3.0,
                Expression::ALL[rng.usize(..3)],
            ));
            cues.remove_emotion(rng.usize(..30));
            assert!(cues.are_in_order(), "seed {seed}: {:?}", spans(&cues));
        }
    }
}

#[test]
fn over_curves_a_cue_changes_only_its_own_channels_and_never_stops_a_blink() {
    let mut curves = Curves::new(vec![EyeBlinkLeft.into(), CheekPuff.into(), BrowInnerUp.into()]);
    assert!(curves.push_row(0.0, &[1.0, 0.6, 0.3]));
    let emotion = LayerSource::Curves { name: String::new(), curves: curves.into() };
    for (expression, brow) in [(Happy, 0.3), (Sad, 0.9), (Neutral, 0.0)] {
        let cues = Cues { emotions: vec![cue(1.0, 3.0, expression)], ..Cues::default() };
        let inputs = Inputs { emotion: emotion.clone().into(), cues, ..Inputs::default() };
        let unweighted = Preset { composition: None, ..Preset::default() };
        let mut evaluator = Evaluator::new(&Track::default(), &unweighted, &inputs);
        let frame = evaluator.at(2.0);
        assert_near(frame.value(EyeBlinkLeft), 1.0);
        assert_near(frame.value(CheekPuff), 0.6);
        assert_near(frame.value(BrowInnerUp), brow);
    }
}
