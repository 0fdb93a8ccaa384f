//! What shapes' names are taken to mean.

use mouthpiece_runtime::channel::Channel;
use mouthpiece_runtime::engine::rig::{Drive, Origin, bound_names};

use super::{bind, rig};

/// Each of `expected` is a channel, `=`, and its shapes between `+`. `others` must bind nothing.
#[track_caller]
fn assert_binds(expected: &str, others: &str) {
    let pairs = Vec::from_iter(expected.split_whitespace().map(|pair| pair.split_once('=').unwrap()));
    let mut shapes = Vec::from_iter(pairs.iter().flat_map(|(_, shapes)| shapes.split('+')));
    shapes.sort();
    shapes.dedup();
    let binding = bind(rig(&format!("{others} {}", shapes.join(" ")), ""));
    let names = bound_names(|channel| binding.has(channel));
    let channels = Channel::built_in().filter(|channel| binding.has(channel));
    let mut found = Vec::from_iter(names.iter().zip(channels).map(|(name, channel)| {
        let links = binding.links_of(&channel).iter().filter(|link| link.origin == Origin::Name);
        format!(
            "{name}={}",
            Vec::from_iter(links.map(|link| binding.rig.control_name(link.control))).join("+")
        )
    }));
    let mut expected = Vec::from_iter(expected.split_whitespace());
    found.sort();
    expected.sort();
    assert_eq!(found, expected);
}

#[test]
fn vowels_after_any_prefix() {
    for prefix in ["blendShape1.MTH_", "Mouth_", "lipsync-", "Hero_", "face:"] {
        assert_binds(&"aa=#A ih=#I ou=#U E=#E oh=#O".replace('#', prefix), "Hair_Wave");
    }
}

#[test]
fn a_name_with_several_sounds_serves_each() {
    let expected = "aa=#AE_AA_h oh=#AO_a_h E=#Ax_E_h DD=#TD_I_h ih=#TD_I_h ou=#UW_U_h FF=#FV_h SS=#S_h \
                    CH=#SH_CH_h PP=#MPB_Down_h+#MPB_Up_h kk=#KG_h jawOpen=#MouthOpen_h";
    assert_binds(&expected.replace('#', "h_expressions."), "");
}

#[test]
fn a_spelling_is_read_beside_its_neighbours() {
    assert_binds("aa=AA E=EE ih=IH oh=OO ou=UU FF=F-V PP=B-M RR=R CH=CH", "");
    assert_binds("aa=Ah E=Eh ih=EE oh=Oh ou=OO PP=MBP nn=L", "");
}

#[test]
fn rhubarbs_letters_are_not_vowels() {
    assert_binds("PP=mouth_A ih=mouth_B E=mouth_C aa=mouth_D oh=mouth_E ou=mouth_F", "");
}

#[test]
fn movements_in_any_order_and_wording() {
    assert_binds("jawOpen=G9__facs_bs_JawOpen mouthFunnel=G9__facs_bs_MouthFunnel", "");
    assert_binds(
        "jawOpen=open_mouth mouthPucker=Kiss eyeBlinkLeft=LeyeClose mouthSmileRight=lipCornerPullerR",
        "",
    );
    assert_binds("jawOpen=Merged_Open_Mouth", "Jaw_Open");
}

#[test]
fn action_units_and_phonetic_capitals() {
    assert_binds("jawOpen=AU26 mouthPucker=AU_18 mouthSmileLeft=face.AU12_L", "AU25");
    assert_binds("aa=v_a PP=v_p SS=v_s CH=v_S DD=v_t TH=v_T", "");
}

#[test]
fn many_visemes_talk_in_place_of_a_jaw_and_a_pucker_but_not_of_a_whole_face() {
    let drive = |lips: &str| bind(rig(&format!("AA EE IH OH UW MBP FV S MouthOpen {lips}"), "")).drive;
    assert_eq!(drive("Kiss"), Drive::Visemes);
    assert_eq!(drive("mouthPucker mouthFunnel mouthClose"), Drive::Arkit);
}

#[test]
fn a_shape_that_moves_nothing_gives_way_to_one_that_does() {
    for working in ["Fcl_EYE_Close_L", "blink", "blendShape2.EYE_DEF_C"] {
        let mut converted = rig(&format!("eyeBlinkLeft eyeBlinkRight {working}"), "");
        converted.shapes[0].is_empty = true;
        converted.shapes[1].is_empty = true;
        assert!(bind(converted).shows(&Channel::from_name("eyeBlinkLeft")), "{working}");
    }
}

#[test]
fn other_things_with_like_names_are_left_alone() {
    assert_binds(
        "",
        "Door_Open Ear_L Ear_R Eye_A Eye_O Hair_A Hair_B Hair_C JawOpen_Corrective Key_1 Breast_Large",
    );
}

#[test]
fn sizes_go_from_small_to_large() {
    for names in ["saySmall sayMedium sayLarge", "Hero_saySml Hero_sayMed Hero_sayLrg", "talk_small talk_big"]
    {
        let shuffled = Vec::from_iter(names.split(' ').rev()).join(" ");
        assert_eq!(bind(rig(&shuffled, "")).sizes().join(" "), names);
    }
}

#[test]
fn any_names_bind_without_a_panic() {
    let parts = [
        "mouth", "_", ".", "A", "L", "up", "v", "あ", "Eye", "01", ":", "MPB", "İ", "small", "say", "h", "é",
    ];
    for seed in 0..300 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut name = |_| String::from_iter((0..rng.usize(1..6)).map(|_| parts[rng.usize(..parts.len())]));
        let names = Vec::from_iter((0..8).map(&mut name));
        let binding = bind(rig(&names.join(" "), &names.join(", ")));
        assert!(binding.links.values().flatten().all(|link| link.control < names.len()), "{names:?}");
    }
}

#[test]
fn a_shape_that_moves_nothing_is_reported_as_missing() {
    use mouthpiece_runtime::engine::Preset;
    use mouthpiece_runtime::engine::rig::{Bindings, Report};

    let mut converted = rig("jawOpen mouthPucker mouthFunnel", "");
    converted.shapes[0].is_empty = true;
    converted.shapes[1].is_empty = true;
    let missing = Report::new(&bind(converted), &Bindings::default(), &Preset::natural()).missing;
    let is_missing = |name| missing.contains(&Channel::from_name(name));
    assert_eq!(["jawOpen", "mouthPucker", "mouthFunnel"].map(is_missing), [true, true, false]);
}
