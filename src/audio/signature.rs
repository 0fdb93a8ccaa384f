//! Telling a container by its first 12 bytes.

pub(super) const MATROSKA: &[u8] = b"\x1A\x45\xDF\xA3";

pub(super) fn is_mp4(head: &[u8]) -> bool {
    head.get(4..8) == Some(b"ftyp")
}

pub(crate) fn has_container_mark(head: &[u8]) -> bool {
    let marks = [&b"RIFF"[..], b"RF64", b"FORM", b"fLaC", b"OggS", b"ID3", MATROSKA];
    is_mp4(head) || marks.iter().any(|mark| head.starts_with(mark))
}

/// Whether they are those of a supported container, or of a bare MPEG stream.
pub(crate) fn looks_like_audio(head: &[u8]) -> bool {
    // An MPEG frame starts with eleven set bits; so does UTF-16 text, whose second byte is 0xFE.
    let mpeg_frame = matches!(head, [0xFF, 0xE0..=0xFD, ..]);
    mpeg_frame || has_container_mark(head)
}
