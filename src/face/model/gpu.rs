//! A graphics device, with or without a window.

use image::RgbaImage;

#[derive(Debug, thiserror::Error)]
pub enum GpuError {
    #[error(
        "drawing a 3D face needs a graphics driver, and none was found; \
         a software one such as Mesa's (mesa-vulkan-drivers) will do"
    )]
    NoAdapter,
    #[error("the model is too large for this graphics device")]
    TooLarge,
    #[error("the graphics device failed: {0}")]
    Failed(String),
}

impl GpuError {
    fn failed(cause: impl std::fmt::Display) -> Self {
        Self::Failed(cause.to_string())
    }
}

/// Clones refer to the same device.
#[derive(Clone, Debug)]
pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// Of several, wgpu picks the best device, but tries no other if that one then fails. OpenGL is slow to start.
    pub(crate) const BACKENDS_TO_TRY: [wgpu::Backends; 3] =
        [wgpu::Backends::PRIMARY, wgpu::Backends::VULKAN, wgpu::Backends::GL];

    /// A device of its own, which needs no display.
    pub fn headless() -> Result<Self, GpuError> {
        let mut first_error = GpuError::NoAdapter;
        for backends in Self::BACKENDS_TO_TRY {
            match Self::on(backends) {
                Ok(gpu) => return Ok(gpu),
                Err(error) if matches!(first_error, GpuError::NoAdapter) => first_error = error,
                Err(_) => {}
            }
        }
        Err(first_error)
    }

    fn on(backends: wgpu::Backends) -> Result<Self, GpuError> {
        let descriptor =
            wgpu::InstanceDescriptor { backends, ..wgpu::InstanceDescriptor::new_without_display_handle() };
        let instance = wgpu::Instance::new(descriptor.with_env());
        let adapter =
            pollster::block_on(instance.request_adapter(&Default::default())).or(Err(GpuError::NoAdapter))?;
        let descriptor = wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() };
        let (device, queue) =
            pollster::block_on(adapter.request_device(&descriptor)).map_err(GpuError::failed)?;
        Ok(Self { device, queue })
    }

    /// Turns a lack of memory or an exceeded limit, on which wgpu would panic, into an error.
    pub(super) fn guarded<T>(&self, work: impl FnOnce() -> T) -> Result<T, GpuError> {
        let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::OutOfMemory]
            .map(|filter| self.device.push_error_scope(filter));
        let result = work();
        let errors: Vec<_> =
            scopes.into_iter().rev().filter_map(|scope| pollster::block_on(scope.pop())).collect();
        errors.first().map_or(Ok(result), |error| Err(GpuError::failed(error)))
    }

    /// Waits for all drawing, and copies an RGBA texture.
    pub(super) fn read(&self, texture: &wgpu::Texture) -> Result<RgbaImage, GpuError> {
        let row_bytes = 4 * texture.width();
        let padded_row_bytes = row_bytes.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("face pixels"),
            size: u64::from(padded_row_bytes) * u64::from(texture.height()),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row_bytes), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);
        // A failure to map shows below, as a range that is not mapped.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(GpuError::failed)?;
        let padded = buffer.get_mapped_range(..).map_err(GpuError::failed)?;
        let mut image = RgbaImage::new(texture.width(), texture.height());
        for (row, padded) in
            image.chunks_mut(row_bytes as usize).zip(padded.chunks(padded_row_bytes as usize))
        {
            row.copy_from_slice(&padded[..row.len()]);
        }
        Ok(image)
    }
}
