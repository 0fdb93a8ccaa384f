//! Carrying a frame's values to the GPU among the commands that draw it.
//!
//! The queue's own writes would make a new buffer each time. They also all land before a submit's first command, so
//! two pictures of one model in a frame of the window would show the same pose.

use wgpu::util::StagingBelt;
use wgpu::{BufferSize, CommandEncoder};

/// More than a frame of a usual model takes.
const CHUNK_BYTES: u64 = 32 << 10;
/// As a texture's rows need, which serves buffers too.
const ALIGNMENT: BufferSize = BufferSize::new(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as u64).unwrap();

pub(super) fn belt(device: &wgpu::Device) -> StagingBelt {
    StagingBelt::new(device.clone(), CHUNK_BYTES)
}

pub(super) struct Transfer<'a> {
    pub belt: &'a mut StagingBelt,
    pub encoder: &'a mut CommandEncoder,
}

impl Transfer<'_> {
    /// From the buffer's start.
    pub fn write_buffer(&mut self, target: &wgpu::Buffer, bytes: &[u8]) {
        let Some(staged) = stage(self.belt, bytes) else { return };
        self.encoder.copy_buffer_to_buffer(staged.buffer(), staged.offset(), target, 0, bytes.len() as u64);
    }

    /// All of the texture.
    pub fn write_texture(&mut self, target: &wgpu::Texture, bytes: &[u8]) {
        let Some(staged) = stage(self.belt, bytes) else { return };
        let layout = wgpu::TexelCopyBufferLayout {
            offset: staged.offset(),
            bytes_per_row: Some(bytes.len() as u32 / target.height()),
            rows_per_image: None,
        };
        let source = wgpu::TexelCopyBufferInfo { buffer: staged.buffer(), layout };
        self.encoder.copy_buffer_to_texture(source, target.as_image_copy(), target.size());
    }

    pub fn finish(self) {
        self.belt.finish_and_recall_on_submit(self.encoder);
    }
}

/// `None` if the device has failed, which it reports itself.
fn stage<'a>(belt: &'a mut StagingBelt, bytes: &[u8]) -> Option<wgpu::BufferSlice<'a>> {
    let staged = belt.allocate(BufferSize::new(bytes.len() as u64)?, ALIGNMENT);
    staged.get_mapped_range_mut().ok()?.copy_from_slice(bytes);
    Some(staged)
}
