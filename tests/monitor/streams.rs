//! What is streamed out, as other people's receivers read it.

use std::io::Write;
use std::net::UdpSocket;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use glam::{Quat, Vec3};
use mouthpiece::channel::{Arkit, Rotation};
use mouthpiece::link::stream::{Protocol, Stream, Values, live_link_packet};
use mouthpiece::track::Viseme;
use rosc::OscPacket;
use serde_json::{Value, json};

use crate::live_link;

/// Every channel has a value of its own.
fn face() -> Values {
    std::array::from_fn(|index| (index + 1) as f32 / 128.0)
}

/// A socket whose next datagram is the second of a stream whose face stands still.
fn receiving(protocol: Protocol, face: &Values) -> UdpSocket {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
    let mut stream = Stream::start(protocol, socket.local_addr().unwrap()).unwrap();
    let now = Instant::now();
    stream.show(face, now);
    stream.show(face, now + Duration::from_millis(60));
    socket.recv(&mut [0; 4096]).unwrap();
    socket
}

fn received(protocol: Protocol, face: &Values) -> Vec<u8> {
    let mut buffer = [0; 4096];
    let length = receiving(protocol, face).recv(&mut buffer).unwrap();
    buffer[..length].to_vec()
}

fn decoded_by(library: &str, datagram: &[u8]) -> Value {
    let mut python = Command::new("python3")
        .args(["tests/monitor/receive.py", library])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()
        .unwrap();
    python.stdin.take().unwrap().write_all(datagram).unwrap();
    serde_json::from_slice(&python.wait_with_output().unwrap().stdout).unwrap()
}

#[test]
fn a_paused_face_keeps_being_sent() {
    let socket = receiving(Protocol::LiveLinkFace, &face());
    assert_eq!(live_link::next_jaw(&socket).unwrap(), face()[Arkit::JawOpen as usize]);
}

#[test]
fn live_link_carries_turns_in_radians() {
    let mut turned = [0.0; _];
    turned[Rotation::HeadPitch.index()] = -90.0;
    let datagram = Protocol::LiveLinkFace.packet(&turned, 0.0);
    assert_eq!(live_link::values(&datagram)[53], -std::f32::consts::FRAC_PI_2);
}

#[test]
fn vmc_turns_neck_and_head_to_unitys_left_and_leaves_still_bones_to_a_tracker() {
    let mut turned = [0.0; _];
    turned[Rotation::HeadYaw.index()] = 30.0;
    let datagram = Protocol::VmcVowels.packet(&turned, 0.0);
    let (_, OscPacket::Bundle(bundle)) = rosc::decoder::decode_udp(&datagram).unwrap() else {
        panic!("no bundle")
    };
    let mut names = Vec::new();
    let mut rotation = Quat::IDENTITY;
    for packet in bundle.content {
        if let OscPacket::Message(message) = packet
            && message.addr == "/VMC/Ext/Bone/Pos"
        {
            names.extend(message.args[0].clone().string());
            rotation *=
                Quat::from_array(std::array::from_fn(|at| message.args[4 + at].clone().float().unwrap()));
        }
    }
    assert_eq!(names, ["Neck", "Head"]);
    assert!((rotation * Vec3::Z).abs_diff_eq(Vec3::new(-0.5, 0.0, 0.866), 1e-3), "a character's left is −x");
}

#[test]
#[ignore = "needs pylivelinkface"]
fn pylivelinkface_reads_every_channel() {
    let decoded = decoded_by("livelink", &received(Protocol::LiveLinkFace, &face()));
    assert_eq!(
        (&decoded["found"], &decoded["name"], &decoded["fps"]),
        (&json!(true), &json!("Mouthpiece"), &json!(60))
    );
    for arkit in Arkit::ALL {
        assert_eq!(decoded["values"][format!("{arkit:?}")], f64::from(face()[arkit as usize]), "{arkit:?}");
    }
    for rotation in Rotation::ALL {
        let radians = face()[rotation.index()].to_radians();
        assert_eq!(decoded["values"][format!("{rotation:?}")], f64::from(radians), "{rotation:?}");
    }
}

#[test]
#[ignore = "needs python-osc"]
fn python_osc_reads_both_kinds_of_vmc() {
    let mut on_oh = [0.0; _];
    on_oh[Arkit::COUNT + Viseme::Oh as usize] = 0.5;
    for (protocol, face, name, value, count) in [
        (Protocol::VmcPerfectSync, face(), "JawOpen", 18.0 / 128.0, 52 + 4),
        (Protocol::VmcVowels, on_oh, "O", 0.5, 7),
    ] {
        let decoded = decoded_by("vmc", &received(protocol, &face));
        let messages = decoded.as_array().unwrap();
        assert!(messages.contains(&json!(["/VMC/Ext/Blend/Val", name, value])), "{decoded}");
        assert_eq!((messages.len(), messages.last()), (count + 3, Some(&json!(["/VMC/Ext/Blend/Apply"]))));
    }
}

#[test]
#[ignore = "reads MOUTHPIECE_SHARED"]
fn live_link_packets_equal_a_real_recording_byte_for_byte() {
    let path = std::path::Path::new(&std::env::var_os("MOUTHPIECE_SHARED").unwrap())
        .join("samples/livelink/dao.gesichter");
    let recording =
        Command::new("gzip").arg("-dc").stdin(std::fs::File::open(path).unwrap()).output().unwrap().stdout;
    let mut rest = &recording[5..];
    let mut packets = 0;
    while let Some((length, after)) = rest.split_first_chunk() {
        let (packet, after) = after.split_at(u32::from_be_bytes(*length) as usize);
        let word = |at: usize| *packet[at..].first_chunk().unwrap();
        let ours = live_link_packet(
            "DEADC0DE-1337-1337-1337-CAFEBABE",
            "LLV Default Device",
            i32::from_be_bytes(word(59)),
            f32::from_be_bytes(word(63)),
            &live_link::values(packet),
        );
        assert_eq!(ours, packet);
        rest = after;
        packets += 1;
    }
    assert_eq!(packets, 180);
}
