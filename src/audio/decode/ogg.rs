//! Noticing an Ogg file that was cut short. Ogg states no length, so its last page must tell.

use std::io::{Read, Result, Seek, SeekFrom};

const HEADER_BYTES: usize = 27;
const MAX_PAGE_BYTES: u64 = 65_307;
const END_OF_STREAM: u8 = 0x04;

pub(super) fn ends_inside_a_page(source: &mut (impl Read + Seek)) -> Result<bool> {
    let file_bytes = source.seek(SeekFrom::End(0))?;
    source.seek(SeekFrom::Start(file_bytes.saturating_sub(2 * MAX_PAGE_BYTES)))?;
    let mut tail = Vec::new();
    source.read_to_end(&mut tail)?;
    let is_whole_last_page = |page: &[u8]| {
        let segments = usize::from(*page.get(HEADER_BYTES - 1)?);
        let sizes = page.get(HEADER_BYTES..HEADER_BYTES + segments)?;
        let bytes = HEADER_BYTES + segments + sizes.iter().map(|&size| usize::from(size)).sum::<usize>();
        // Live recorders stop without the flag, and taggers append bytes after it.
        Some(bytes == page.len() || (bytes < page.len() && page[5] & END_OF_STREAM != 0))
    };
    let mut pages =
        (0..tail.len()).rev().map(|start| &tail[start..]).filter(|rest| rest.starts_with(b"OggS\0"));
    Ok(!pages.any(|page| is_whole_last_page(page) == Some(true)))
}
